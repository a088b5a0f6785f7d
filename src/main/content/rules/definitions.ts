/** Takes files of one kind from parsed JSON to checked values, with inheritance and defaults applied. */
import { either, quote, show } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import type { Written } from '../packs/json.ts';
import { type FieldLocation, type FieldPath, keyOf, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import { ASSET_SCHEMAS, type AssetFile, type AssetKind, NOUNS, RULE_KINDS, schemaOf } from '../schema/assets.ts';
import { childOf, type Fields, isFields, shapeOf } from '../schema/introspect.ts';
import { parseOrReport } from '../schema/issues.ts';
import { tidy } from '../schema/tidy.ts';
import { type Layer, type Lineage, mergeLayers, traceLineages } from './inherit.ts';
import { noteUnusedKeys } from './unused-keys.ts';

export interface Definition<Value> {
  id: string;
  value: Value;
  /** Its fields and those it inherits, without defaults. */
  written: Fields;
  /** The ancestor that no pack has, and that is taken to be the game's; or null. */
  missingParent: string | null;
  /** Where a field was written, which may be in an ancestor. */
  at: (...path: FieldPath) => FieldLocation;
  /** How many parents up a field was written. Infinity for a default. */
  distanceTo: (key: string) => number;
  /** Its own file's. */
  dialect: Dialect;
  /** That of the file which wrote a field, or its own for a default. */
  dialectOf: (key: string) => Dialect;
  /** Whether another inherits from it, so that it may be meant only as a base. */
  isParent: boolean;
}

export interface Definitions<Value> {
  /** Those with no error, sorted by id. */
  valid: Definition<Value>[];
  /** Every id, so that naming a faulty file is not a second fault. */
  ids: ReadonlySet<string>;
  /** The fields of each file as written, checked or not. */
  fields: Fields[];
  /** The same, by id. */
  fieldsById: [id: string, fields: Fields, dialect: Dialect][];
}

export function define<Kind extends AssetKind>(
  kind: Kind,
  written: ReadonlyMap<string, Written | undefined>,
  { inline, hasGameAssets }: { inline: Dialect; hasGameAssets: boolean },
  report: ProblemList,
): Definitions<AssetFile<Kind>> {
  const layers = new Map(
    [...written].map(([id, file]) => [id, file && toLayer(kind, file, file.dialect ?? inline, report)]),
  );
  const fieldsById = [...layers].flatMap(([id, layer]): [string, Fields, Dialect][] =>
    layer ? [[id, layer.fields, layer.dialect]] : [],
  );
  const fields = fieldsById.map(([, own]) => own);
  const parents = new Set(fields.map((own) => own.Parent));
  const valid: Definition<AssetFile<Kind>>[] = [];
  for (const [id, lineage] of traceLineages(layers, kind, hasGameAssets, report)) {
    const definition = resolve(kind, lineage, report);
    if (definition) valid.push({ id, isParent: parents.has(id), ...definition });
  }
  return { valid, ids: new Set(written.keys()), fields, fieldsById };
}

const UNKNOWN_KEY_FIX: Record<Dialect, string> = {
  docs: 'Remove it.',
  game: 'Check its spelling. Keep it if a newer game or a plugin reads it.',
};

function toLayer(kind: AssetKind, { value, place }: Written, dialect: Dialect, report: ProblemList): Layer | undefined {
  if (!isFields(value)) {
    const fix = `Write one ${NOUNS[kind]}, between { and }.`;
    report.error(place, 'wrong-type', `must be an object, not ${show(value)}`, fix);
    return undefined;
  }
  const schema = schemaOf(kind, dialect);
  const fields = tidy(schema, value, place, {
    report,
    isComment: (key) => key.startsWith('$'),
    nullIsAbsent: true,
    nullIsDefault: dialect === 'game',
    onUnknownKey: (holder, key, known) => {
      const fix = (holder === place ? otherKindFix(key) : null) ?? didYouMean(key, known) ?? UNKNOWN_KEY_FIX[dialect];
      report.warn(keyOf(holder, key), 'unknown-key', `unknown key ${quote(key)} is ignored`, fix);
    },
  });
  noteUnusedKeys(schema, fields, place, report);
  return { fields: fields as Fields, place, dialect };
}

function otherKindFix(key: string): string | null {
  const owners = RULE_KINDS.filter((kind) => Object.hasOwn(ASSET_SCHEMAS[kind].shape, key));
  if (owners.length === 0) return null;
  return `Only a ${either(owners.map((kind) => NOUNS[kind]))} has it: check the file's folder.`;
}

function resolve<Kind extends AssetKind>(
  kind: Kind,
  { layers, whole, missingParent }: Lineage,
  report: ProblemList,
): Omit<Definition<AssetFile<Kind>>, 'id' | 'isParent'> | undefined {
  const schema = schemaOf(kind, layers.some((layer) => layer.dialect === 'game') ? 'game' : 'docs');
  const holderOf = (key: PropertyKey): number => layers.findIndex((layer) => Object.hasOwn(layer.fields, key));
  const at = (...path: FieldPath): FieldLocation => within(layers[Math.max(0, holderOf(path[0]))].place, ...path);
  if (!whole) {
    for (const [key, own] of Object.entries(layers[0].fields)) {
      if (own !== undefined) parseOrReport(childOf(shapeOf(schema), key)!, own, (...path) => at(key, ...path), report);
    }
    return undefined;
  }
  const merged = mergeLayers(kind, layers);
  const value = parseOrReport(schema, merged, at, report) as AssetFile<Kind> | undefined;
  const distanceTo = (key: string): number => (merged[key] === undefined ? Infinity : holderOf(key));
  const { dialect } = layers[0];
  return (
    value && {
      value,
      written: merged,
      missingParent: missingParent ?? null,
      at,
      distanceTo,
      dialect,
      dialectOf: (key) => layers.at(distanceTo(key))?.dialect ?? dialect,
    }
  );
}
