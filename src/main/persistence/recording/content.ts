/** A world's content as a recording holds it: the options with their defaults, and rules as they were written. */
import { quote } from '../../../shared/base/text.ts';
import { dataJson } from '../../content/compile/variants.ts';
import { assetsOf, formOf } from '../../content/load/as-written.ts';
import type { LoadedContent } from '../../content/load/load.ts';
import { pickReloadable } from '../../content/load/reloadable.ts';
import { type Fields, isFields } from '../../content/schema/introspect.ts';
import type { Options, WorldOptions } from '../../content/schema/options.ts';
import type { RecordedContent, Start } from './format.ts';

/** The options that may be code, which no file can hold. */
export type Functions = Pick<WorldOptions, 'credit' | 'director'>;

const CALLBACKS = ['enemies', 'friends', 'occupants', 'canSee'] as const;
const LEFT_OUT: readonly (keyof Options)[] = [
  // These change nothing that happens, and a store's URL may hold a password.
  ...(['threads', 'regionSize', 'pool', 'store', 'restore', 'name', 'logger'] as const),
  // The snapshot has these.
  ...(['terrain', 'spawnPoints', 'markers', 'beacons', 'suppressors'] as const),
  // These are recorded in another form.
  ...(['assets', 'rules', 'flocks', 'scripts'] as const),
];

export function describeContent({ options, spawnRules }: LoadedContent): RecordedContent & Pick<Start, 'functions'> {
  const { credit, director } = options;
  const plain = plainOptions(options);
  const functions = CALLBACKS.filter((key) => director?.[key]).map((key) => `director.${key}`);
  if (typeof credit === 'function') {
    functions.push('credit');
    delete plain.credit;
  }
  if (options.damage) {
    functions.push('damage');
    delete plain.damage;
  }
  if (director) {
    // A condition of the user's own leaves its name, to keep its place in the order.
    const conditions = director.conditions.map((condition) => formOf(condition) ?? condition.name);
    plain.director = { rules: director.rules, sites: director.sites, conditions };
  }
  return { options: plain, assets: assetsOf(spawnRules), functions };
}

export function describeReload({ options, spawnRules }: LoadedContent): RecordedContent {
  return { options: plainOptions(pickReloadable(options)), assets: assetsOf(spawnRules) };
}

function plainOptions(options: Pick<Options, 'templates'>): Fields {
  const kept = Object.entries(options).filter(([key]) => !(LEFT_OUT as readonly string[]).includes(key));
  const templates = Object.entries(options.templates).map(([name, own]) => [name, { ...own, data: asJson(own.data) }]);
  return { ...Object.fromEntries(kept), templates: Object.fromEntries(templates) };
}

/** What JSON cannot hold is left out, as it is from what a script reads. */
function asJson(data: unknown): unknown {
  const json = dataJson(data);
  return json && JSON.parse(json);
}

/** The recorded options, with their functions taken from those given. Throws if one is missing. */
export function withFunctions({ options, functions }: Start, given: Functions): Fields {
  const missing: string[] = [];
  const take = (name: string, value: unknown): unknown => {
    if (!functions.includes(name)) return undefined;
    if (typeof value !== 'function') missing.push(name);
    return value;
  };
  const result: Fields = { ...options, credit: take('credit', given.credit) ?? options.credit };
  if (isFields(options.director)) {
    const offered: unknown[] = [...(given.director?.conditions ?? [])];
    const conditions = (options.director.conditions as unknown[]).map((condition) => {
      if (typeof condition !== 'string') return condition;
      const index = offered.findIndex((own) => isFields(own) && own.name === condition);
      if (index < 0) missing.push(`the condition ${quote(condition)} in director.conditions`);
      return offered.splice(index, index < 0 ? 0 : 1)[0];
    });
    const callbacks = CALLBACKS.map((key) => [key, take(`director.${key}`, given.director?.[key])]);
    result.director = { ...options.director, conditions, ...Object.fromEntries(callbacks) };
  }
  if (missing.length === 0) return result;
  throw new Error(
    `its world ran code that a recording cannot hold: ${missing.join(', ')}. Give the same to replay() as options`,
  );
}
