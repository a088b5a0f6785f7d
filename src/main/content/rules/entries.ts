/** Resolves the names in a rule's `NPCs`. Mods name things that only the game has, so a missing one only warns. */
import { quote } from '../../../shared/base/text.ts';
import {
  type BlockSet,
  type Chance,
  type Dialect,
  type Entry,
  type Flock,
  MOVEMENT_MODES,
} from '../../../shared/content/rules.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { AssetFile } from '../schema/assets.ts';
import type { Options } from '../schema/options.ts';
import { secondsOf } from '../schema/rule-fields.ts';
import type { EntryFile } from '../schema/rules.ts';
import { listBlockSets } from './block-sets.ts';
import type { Definition, Definitions } from './definitions.ts';
import { ALONE, DOCS_FLOCKS, GAME_FLOCKS, toFlock } from './flocks.ts';
import { GAME_BLOCK_SETS, GIVE_ASSETS, guessBlockSet } from './game-names.ts';

export type RoleCheck = (role: string, namedAt: FieldLocation, dialect: Dialect) => void;

type Lookup<Value> = (name: string, place: FieldLocation) => Value | undefined;

export interface EntryCompiler {
  /** `roleKey` is the key that wins when an entry has both. An entry with neither is left out. */
  compile: (rule: Definition<{ NPCs: EntryFile[] }>, roleKey: 'Id' | 'Name') => Entry[];
  /** The block sets that the entries compiled so far name, by their `blockSet`. */
  blockSets: Map<string, BlockSet>;
}

const MISSING = {
  flock: ['is not defined, so it is one creature', 'Add it to the flocks option, or to Server/NPC/Flocks.'],
  'block set': [
    'is not defined, so blocks are matched by its name',
    'Add it to the blockSets option, or to Server/Item/Block/Sets.',
  ],
};

export function entryCompiler(
  options: Options,
  checkRole: RoleCheck,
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

  const ownFlocks = flockFiles.valid.map(({ id, value }): [string, Flock] => [id, toFlock(value)]);
  const findFlock = {
    docs: lookup('flock', [...DOCS_FLOCKS, ...ownFlocks], flockFiles.ids),
    game: lookup('flock', [...GAME_FLOCKS, ...ownFlocks], flockFiles.ids),
  };
  const ownBlockSets = listBlockSets(options, blockSetFiles, report);
  const findBlockSet = {
    docs: lookup('block set', ownBlockSets, blockSetFiles.ids),
    game: lookup('block set', ownBlockSets, [...blockSetFiles.ids, ...GAME_BLOCK_SETS]),
  };
  const blockSets = new Map<string, BlockSet>();

  /** The dialects differ on a set that is not defined, so it has a key for each. */
  function useBlockSet(name: string, place: FieldLocation, dialect: Dialect): string {
    const found = findBlockSet[dialect](name, place);
    const isGuessed = !found && dialect === 'game';
    if (isGuessed && GAME_BLOCK_SETS.has(name)) {
      const message = `block set ${quote(name)} is the game's, so its blocks are guessed from its name`;
      report.note(place, 'game-block-set', message, GIVE_ASSETS);
    }
    const key = isGuessed ? `${name}\0game` : name;
    const guess = isGuessed ? guessBlockSet(name) : { name, include: [name], exclude: [] };
    blockSets.set(key, found ?? { ...guess, isUndefined: !isGuessed || !GAME_BLOCK_SETS.has(name) });
    return key;
  }

  function compileEntry(
    entry: EntryFile,
    place: FieldLocation,
    preferred: 'Id' | 'Name',
    dialect: Dialect,
  ): Entry | [] {
    const other = preferred === 'Id' ? 'Name' : 'Id';
    const roleKey = entry[preferred] === undefined ? other : preferred;
    const role = entry[roleKey];
    if (role === undefined) return [];
    if (dialect === 'game' && roleKey === 'Id' && preferred === 'Name') {
      const message = 'is not read by the game on a marker, which would then spawn nothing';
      report.warn(within(place, 'Id'), 'game-rejects', message, 'Write "Name" for "Id".');
    }
    if ((entry[other] ?? role) !== role) {
      report.warn(
        within(place, other),
        'no-effect',
        `is ignored, as ${roleKey} names another role`,
        `Keep only ${roleKey}.`,
      );
    }
    checkRole(role, within(place, roleKey), dialect);
    const { Flock: flock, SpawnBlockSet: blockSet } = entry;
    const modes = dialect === 'game' ? entry.MovementModes : undefined;
    return {
      role,
      ...toChance(entry),
      flock:
        (typeof flock === 'string' ? findFlock[dialect](flock, within(place, 'Flock')) : flock && toFlock(flock)) ??
        ALONE,
      blockSet: blockSet === undefined ? null : useBlockSet(blockSet, within(place, 'SpawnBlockSet'), dialect),
      fluidTag: entry.SpawnFluidTag || null,
      inFluid: dialect === 'game',
      modes: MOVEMENT_MODES.flatMap((mode) => (modes?.[mode] ? { mode, weight: modes[mode] } : [])),
    };
  }

  return {
    compile: (rule, roleKey) =>
      rule.value.NPCs.flatMap((entry, i) => compileEntry(entry, rule.at('NPCs', i), roleKey, rule.dialectOf('NPCs'))),
    blockSets,
  };
}

export function toChance({ Weight, RealtimeRespawnTime, SpawnAfterGameTime: after }: EntryFile): Chance {
  return {
    weight: Weight,
    realtimeRespawnSeconds: RealtimeRespawnTime ?? null,
    afterGameSeconds: after === undefined ? null : secondsOf(after),
  };
}
