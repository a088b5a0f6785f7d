/** Keeps content as users write it, beside what it was compiled to. Later versions can read only the former. */
import type { Dialect, SpawnRules } from '../../../shared/content/rules.ts';
import type { Condition } from '../../../shared/director/types.ts';
import { noPacks, type Packs } from '../packs/packs.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { Library } from '../rules/spawn-rules.ts';
import { type AssetKind, perKind } from '../schema/assets.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import type { Options } from '../schema/options.ts';

/** `cleared` lists the fields that undo a parent's, since JSON has no `undefined`. With no `dialect`, the option decides. */
export type WrittenAssets = Partial<
  Record<AssetKind, { id: string; fields: Fields; cleared: string[]; dialect?: Dialect }[]>
>;

const assetsByRules = new WeakMap<SpawnRules, Record<AssetKind, [string, Fields, Dialect][]>>();
const formsByCondition = new WeakMap<Condition, Fields>();

export function keepAsWritten(given: unknown, options: Options, library: Library, spawnRules: SpawnRules): void {
  assetsByRules.set(
    spawnRules,
    perKind((kind) => library[kind].fieldsById),
  );
  options.director?.conditions.forEach((condition, index) => {
    const form = (given as { director: { conditions: unknown[] } }).director.conditions[index];
    if (form !== condition && isFields(form)) formsByCondition.set(condition, { ...form });
  });
}

/** Every rule, group, flock and block set that these rules were made from, whether from a pack or inline. */
export function assetsOf(spawnRules: SpawnRules): WrittenAssets {
  return perKind((kind) =>
    assetsByRules.get(spawnRules)![kind].map(([id, fields, dialect]) => ({
      id,
      fields: isFields(fields.Despawn) ? { ...fields, Despawn: withNulls(fields.Despawn) } : fields,
      dialect,
      cleared: Object.keys(fields).filter((key) => fields[key] === undefined),
    })),
  );
}

/** `Despawn` merges with a parent's, so what it clears must outlast JSON too. */
function withNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value ?? null]));
}

/** The JSON that a director's condition was given as, unless it is the user's own code. */
export function formOf(condition: Condition): Fields | undefined {
  return formsByCondition.get(condition);
}

export function asPacks(assets: WrittenAssets, top: FieldLocation): Packs {
  const written = perKind((kind) => {
    const files = (assets[kind] ?? []).map(({ id, fields, cleared, dialect }) => {
      const value = { ...fields, ...Object.fromEntries(cleared.map((key) => [key, undefined])) };
      return [id, { value, dialect, place: within(top, 'assets', kind, id) }] as const;
    });
    return new Map(files);
  });
  const none = noPacks();
  return { ...none, written: { ...none.written, ...written }, complete: true };
}
