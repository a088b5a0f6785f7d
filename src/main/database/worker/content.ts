/** Templates, level thresholds and spawn points, between their rows and the shape of the options. */
import type { Fields } from '../../content/schema/introspect.ts';
import type { SpawnPointOptions } from '../../content/schema/placed.ts';
import type { TemplateOptions } from '../../content/schema/templates.ts';
import { columnOf, type StoredContent } from '../protocol.ts';
import { fromText, toKey, toText } from '../text.ts';
import { type Database, type Row, upsert } from './tables.ts';

interface Codec {
  write(value: unknown): unknown;
  /** What it cannot read it passes on, for the options' schema to explain. */
  read(cell: unknown): unknown;
}

const number: Codec = {
  write: (value) => value,
  read: (cell) => (typeof cell === 'string' && /^-?\d+$/.test(cell) ? Number(cell) : cell),
};
/** A timer may have a fraction, and its column may not. */
const whole: Codec = { ...number, write: (value) => Math.ceil(value as number) };
const text: Codec = {
  write: (value) => toText(value as string),
  read: (cell) => (typeof cell === 'string' ? fromText(cell) : cell),
};
const flag: Codec = { write: Number, read: (cell) => (cell === 0 || cell === 1 ? cell === 1 : cell) };
const json: Codec = {
  write: (value) => JSON.stringify(value),
  read(cell) {
    try {
      return JSON.parse(cell as string) as unknown;
    } catch {
      return cell;
    }
  },
};

const TEMPLATE = {
  experience: whole,
  respawnTimerMs: whole,
  bodyRemoveTimerMs: whole,
  health: whole,
  speedWalk: number,
  speedRun: number,
  speedSwim: number,
  roamRadius: number,
  height: number,
  stepHeight: number,
  dropHeight: number,
  script: text,
  detectionRange: number,
  maxChaseDistance: number,
  attackRange: number,
  attackDamage: whole,
  attackIntervalMs: whole,
  spellIds: json,
  whenHit: text,
  fleeBelow: number,
  helpRange: number,
  radius: number,
  groups: json,
  hostileTo: json,
  attacksPlayers: flag,
  loot: json,
  data: json,
  friendlyTo: json,
  evades: flag,
  regenPerSecond: number,
  attackApplies: json,
  immuneTo: json,
  keepDistance: number,
  stats: json,
  moves: json,
  flyHeight: json,
  width: number,
  avoids: json,
} satisfies Record<keyof TemplateOptions, Codec>;
const POINT = {
  name: text,
  template: text,
  count: whole,
  radius: number,
  waypoints: json,
  encounter: text,
  spawnPool: text,
  with: json,
} satisfies Record<Exclude<keyof SpawnPointOptions, 'at' | 'min' | 'max'>, Codec>;
const POINT_PLACES = Object.entries({ at: ['x', 'y', 'z'], min: ['min_x', 'min_z'], max: ['max_x', 'max_z'] });

function toRow(codecs: Record<string, Codec>, fields: Fields): Row {
  const cell = (field: string): unknown => (fields[field] === undefined ? null : codecs[field].write(fields[field]));
  return Object.fromEntries(Object.keys(codecs).map((field) => [columnOf(field), cell(field)]));
}

function fromRow(codecs: Record<string, Codec>, row: Row): Fields {
  const fields: Fields = {};
  for (const [field, codec] of Object.entries(codecs)) {
    const cell = row[columnOf(field)] ?? null;
    if (cell !== null) fields[field] = codec.read(cell);
  }
  return fields;
}

function pointToRow(world: string, point: Fields): Row {
  const row: Row = { world: toKey(world), ...toRow(POINT, point) };
  for (const [field, columns] of POINT_PLACES) {
    columns.forEach((column, i) => (row[column] = (point[field] as number[] | undefined)?.[i] ?? null));
  }
  return row;
}

function pointFromRow(row: Row): Fields {
  const point = fromRow(POINT, row);
  for (const [field, columns] of POINT_PLACES) {
    const cells = columns.map((column) => row[column]);
    if (cells.some((cell) => cell !== null)) point[field] = cells;
  }
  return point;
}

export async function readTemplates(db: Database): Promise<StoredContent['templates']> {
  const rows = await db.selectFrom('creature_templates').selectAll().execute();
  return rows.map((row) => [fromText(String(row.name)), fromRow(TEMPLATE, row)]);
}

export async function readContent(db: Database, world: string): Promise<StoredContent> {
  const levels = await db.selectFrom('level_thresholds').selectAll().orderBy('level').execute();
  const points = await db.selectFrom('spawn_points').selectAll().where('world', '=', toKey(world)).execute();
  return {
    templates: await readTemplates(db),
    levels: levels.map(({ level, experience }) => [level, number.read(experience)]),
    spawnPoints: points.map(pointFromRow),
  };
}

/** Each template and spawn point replaces any of its name. Levels, if there are any, replace all. */
export function writeContent(db: Database, world: string, content: StoredContent): Promise<void> {
  const templates = content.templates.map(([name, fields]) => ({ name: toText(name), ...toRow(TEMPLATE, fields) }));
  const points = content.spawnPoints.map((point) => pointToRow(world, point));
  const levels = content.levels.map(([level, experience]) => ({ level, experience: experience as number }));
  return db.transaction().execute(async (transaction) => {
    await upsert(transaction, 'creature_templates', ['name'], templates);
    await upsert(transaction, 'spawn_points', ['world', 'name'], points);
    if (levels.length > 0) await transaction.deleteFrom('level_thresholds').execute();
    await upsert(transaction, 'level_thresholds', ['level'], levels);
  });
}
