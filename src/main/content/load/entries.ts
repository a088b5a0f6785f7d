/** Resolves the names in a rule's `NPCs`. Mods name things that only the game has, so a missing one only warns. */
import { quote } from '../../../shared/base/text.ts';
import type { BlockSet, Entry, Flock } from '../../../shared/content/rules.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { AssetFile } from '../schema/assets.ts';
import type { Options } from '../schema/options.ts';
import { secondsOf } from '../schema/rule-fields.ts';
import type { EntryFile } from '../schema/rules.ts';
import type { Definition, Definitions } from './definitions.ts';
import { ALONE, BUILT_IN_FLOCKS, toFlock } from './flocks.ts';

type Lookup<Value> = (name: string, place: FieldLocation) => Value | undefined;

export interface EntryCompiler {
  /** `roleKey` is the key that wins when an entry has both. */
  compile: (rule: Definition<{ NPCs: EntryFile[] }>, roleKey: 'Id' | 'Name') => Entry[];
  /** The block sets that the entries compiled so far name. */
  blockSets: Map<string, BlockSet>;
}

const MISSING = {
  role: ['has no template, so it gets the default one', 'Add it to templates to give it its own stats.'],
  flock: ['is not defined, so it is one creature', 'Add it to the flocks option, or to Server/NPC/Flocks.'],
  'block set': [
    'is not defined, so it matches only a block of that name',
    'Add it to the blockSets option, or to Server/Item/Block/Sets.',
  ],
};

export function entryCompiler(
  options: Options,
  flockFiles: Definitions<AssetFile<'flocks'>>,
  blockSetFiles: Definitions<AssetFile<'blockSets'>>,
  report: ProblemList,
): EntryCompiler {
  function lookup<Value>(
    noun: keyof typeof MISSING,
    known: [string, Value][],
    faulty: Iterable<string>,
  ): Lookup<Value> {
    const values = new Map(known);
    const names = new Set([...values.keys(), ...faulty]);
    const suggest = suggester(names);
    const [outcome, advice] = MISSING[noun];
    const code = `unknown-${noun.replace(' ', '-')}`;
    return (name, place) => {
      if (!names.has(name)) report.warn(place, code, `${noun} ${quote(name)} ${outcome}`, suggest(name, advice));
      return values.get(name);
    };
  }

  const findTemplate = lookup('role', Object.entries(options.templates), []);
  const ownFlocks = flockFiles.valid.map(({ id, value }): [string, Flock] => [id, toFlock(value)]);
  const findFlock = lookup('flock', [...BUILT_IN_FLOCKS, ...ownFlocks], flockFiles.ids);
  const findBlockSet = lookup('block set', listBlockSets(options, blockSetFiles), blockSetFiles.ids);
  const blockSets = new Map<string, BlockSet>();

  function compileEntry(entry: EntryFile, place: FieldLocation, preferred: 'Id' | 'Name'): Entry {
    const other = preferred === 'Id' ? 'Name' : 'Id';
    const roleKey = entry[preferred] === undefined ? other : preferred;
    const role = entry[roleKey]!;
    if ((entry[other] ?? role) !== role) {
      report.warn(within(place, other), 'no-effect', `is ignored, as ${roleKey} names another role`, 'Keep only one.');
    }
    findTemplate(role, within(place, roleKey));
    const { Flock: flock, SpawnBlockSet: blockSet = null, SpawnAfterGameTime: after } = entry;
    if (blockSet !== null) {
      const found = findBlockSet(blockSet, within(place, 'SpawnBlockSet'));
      blockSets.set(blockSet, found ?? { include: [blockSet], exclude: [] });
    }
    return {
      role,
      weight: entry.Weight,
      flock: (typeof flock === 'string' ? findFlock(flock, within(place, 'Flock')) : flock && toFlock(flock)) ?? ALONE,
      blockSet,
      fluidTag: entry.SpawnFluidTag ?? null,
      realtimeRespawnSeconds: entry.RealtimeRespawnTime ?? null,
      afterGameSeconds: after === undefined ? null : secondsOf(after),
    };
  }

  return {
    compile: (rule, roleKey) => rule.value.NPCs.map((entry, i) => compileEntry(entry, rule.at('NPCs', i), roleKey)),
    blockSets,
  };
}

/** Files first, so that the option overrides them. */
function listBlockSets(options: Options, files: Definitions<AssetFile<'blockSets'>>): [string, BlockSet][] {
  return [
    ...files.valid.map(({ id, value }): [string, BlockSet] => [
      id,
      { include: value.IncludeAll ? ['*'] : value.IncludeBlockTypes, exclude: value.ExcludeBlockTypes },
    ]),
    ...Object.entries(options.blockSets).map(([id, include]): [string, BlockSet] => [id, { include, exclude: [] }]),
  ];
}
