/** Adds the store's templates, levels and spawn points to the options, which win on the same name. */
import { isDeepStrictEqual } from 'node:util';
import { byCodeUnit } from '../../shared/base/order.ts';
import { examineContent, type Examined, type LoadedContent, type Origin, orThrow } from '../content/load/load.ts';
import { settingsOf } from '../content/load/store-address.ts';
import { formatPath } from '../content/problems/location.ts';
import type { Problem } from '../content/problems/problem.ts';
import { type Fields, isFields } from '../content/schema/introspect.ts';
import { optionsSchema } from '../content/schema/options.ts';
import { DEFAULT_TEMPLATE } from '../content/schema/templates.ts';
import { DatabaseClient } from './client.ts';
import { columnOf, type StoredContent } from './protocol.ts';

/** Null if the options name no store, or name it wrongly, which checking them will say. */
export function clientFor(options: unknown): DatabaseClient | null {
  const store = isFields(options) && optionsSchema.shape.store.safeParse(options.store).data;
  return store ? new DatabaseClient(settingsOf(store)) : null;
}

/** `examineContent`, with what the options' store holds. It neither creates nor changes the database. */
export async function examineWithStore(options: unknown, origin?: Origin): Promise<Examined> {
  const database = clientFor(options);
  if (!database) return examineContent(options, origin);
  const stored = await database.call((calls) => calls.peekContent()).finally(() => database.close());
  return examineMerged(options as Fields, stored, database, origin);
}

/** `loadContent`, likewise. */
export async function loadWithStore(options: unknown, origin?: Origin): Promise<LoadedContent> {
  return orThrow(await examineWithStore(options, origin));
}

export async function loadMerged(
  given: Fields,
  stored: StoredContent,
  database: DatabaseClient,
  origin?: Origin,
): Promise<LoadedContent> {
  return orThrow(await examineMerged(given, stored, database, origin));
}

async function examineMerged(
  given: Fields,
  stored: StoredContent,
  database: DatabaseClient,
  origin?: Origin,
): Promise<Examined> {
  const file = database.settings.address.label;
  const { options, rows } = merge(given, stored);
  const content = await examineContent(options, origin);
  const locate = (problem: Problem): Problem => {
    const field = fieldInRow(problem.field, rows);
    return field ? { ...problem, file, line: null, column: null, field } : problem;
  };
  const errors = content.errors.map(locate);
  const gap = given.levels === undefined ? stored.levels.findIndex(([level], i) => level !== i + 1) : -1;
  if (gap >= 0) {
    const message = `has level ${stored.levels[gap][0]} where level ${gap + 1} should be`;
    const fix = 'Number the levels from 1, with no gaps.';
    errors.push({ file, line: null, column: null, field: 'level_thresholds', message, fix, code: 'missing-level' });
  }
  return { ...content, errors, warnings: content.warnings.map(locate) };
}

/** `rows` gives, for each path in the options that the store has filled, its table and row. */
function merge(given: Fields, stored: StoredContent): { options: Fields; rows: Map<string, string> } {
  const { templates = {}, spawnPoints = [] } = given;
  const options = { ...given };
  const rows = new Map<string, string>();
  // Sorted here, since each database has an order of its own.
  if (isFields(templates)) {
    const added = stored.templates.filter(([name]) => !Object.hasOwn(templates, name));
    added.sort(([a], [b]) => byCodeUnit(a, b));
    for (const [name] of added) rows.set(formatPath(['templates', name]), formatPath(['creature_templates', name]));
    options.templates = Object.fromEntries([
      ...Object.entries(templates),
      ...added.map(([name, fields]) => [name, withoutDefaults(fields)]),
    ]);
  }
  if (Array.isArray(spawnPoints)) {
    const taken = new Set(spawnPoints.map((point: Fields | null) => point?.name));
    const added = stored.spawnPoints.filter(({ name }) => !taken.has(name));
    added.sort((a, b) => byCodeUnit(String(a.name), String(b.name)));
    added.forEach(({ name }, i) => {
      rows.set(`spawnPoints[${spawnPoints.length + i}]`, formatPath(['spawn_points', String(name)]));
    });
    options.spawnPoints = [...(spawnPoints as unknown[]), ...added];
  }
  if (given.levels === undefined && stored.levels.length > 0) {
    stored.levels.forEach(([level], i) => rows.set(`levels[${i}]`, `level_thresholds[${level}].experience`));
    options.levels = stored.levels.map(([, experience]) => experience);
  }
  return { options, rows };
}

/** A row has a value in nearly every column, which would hide all of a role of its name. */
function withoutDefaults(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => !isDeepStrictEqual(value, (DEFAULT_TEMPLATE as Fields)[key])),
  );
}

const PLACE_COLUMNS = /^\.(at|min|max)\[(\d)\]/;

/** `templates.Wolf.speedRun` becomes `creature_templates.Wolf.speed_run`, if that is where it came from. */
function fieldInRow(field: string, rows: Map<string, string>): string | undefined {
  for (const { index } of `${field}.`.matchAll(/[.[]/g)) {
    const row = rows.get(field.slice(0, index));
    if (!row) continue;
    const rest = field.slice(index).replace(PLACE_COLUMNS, (_, key: string, axis: string) => {
      return key === 'at' ? `.${'xyz'[Number(axis)]}` : `.${key}_${'xz'[Number(axis)]}`;
    });
    return row + rest.replace(/^\.\w+/, (key) => `.${columnOf(key.slice(1))}`);
  }
  return undefined;
}
