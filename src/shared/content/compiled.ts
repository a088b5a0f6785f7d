/** Templates and rules compiled for the hot loops: names are indexes, durations are ticks, speeds are per tick. */
import type { Body } from '../navigation/navigation.ts';
import type { Effect } from './effects.ts';
import type { BeaconRule, Entry, Flock, Habitat, MarkerRule, SuppressionRule, Range, WorldRule } from './rules.ts';

export interface Spell {
  id: string;
  heals: boolean;
  amount: number;
  range: number;
  cooldownTicks: number;
  castTicks: number;
  applies: readonly string[];
  /** False if it only applies effects, and so is no blow and no heal. */
  hasAmount: boolean;
  radius: number;
  lingerTicks: number;
  everyTicks: number;
}

export interface LootLine {
  item?: string | undefined;
  table?: string | undefined;
  oneOf?: readonly (LootLine & { weight: number })[] | undefined;
  chance: number;
  count: Range;
  rolls?: number | Range | undefined;
}

export interface Template {
  name: string;
  /** The built-in script that it starts with, or `NO_ROUTINE`. */
  routine: number;
  customScript: string | null;
  /** That script's memory. It follows the spell cooldowns in a creature's extras. */
  memory: readonly { name: string; initial: number }[];
  health: number;
  experience: number;
  respawnTicks: number;
  corpseTicks: number;
  walkStep: number;
  runStep: number;
  swimStep: number;
  body: Body;
  /** Takes no drop that it could not climb back up. */
  roamBody: Body;
  /** Takes any drop, and avoids nothing. */
  pushedBody: Body;
  /** The names that its bodies avoid, whose numbers last only as long as the world. */
  avoids: readonly string[];
  /** How high above the ground it keeps at peace; null if it does not fly. */
  flyHeight: Range | null;
  eyeHeight: number;
  radius: number;
  roamRadius: number;
  /** How far it looks for players, and for creatures in `hostileTo`. */
  playerRange: number;
  creatureRange: number;
  leash: number;
  /** `attackRange` plus its own radius. */
  reach: number;
  attackDamage: number;
  attackTicks: number;
  attackApplies: readonly string[];
  immuneTo: readonly string[];
  keepDistance: number;
  attacksPlayers: boolean;
  stats: Readonly<Record<string, number>>;
  spells: readonly Spell[];
  /** How many of `spells` it casts unprompted; the rest are its script's. */
  ownSpells: number;
  whenHit: 'fight' | 'flee' | 'ignore';
  /** It runs when its health is below this. */
  fleeHealth: number;
  helpRange: number;
  groups: readonly string[];
  hostileTo: readonly string[];
  friendlyTo: readonly string[];
  evades: boolean;
  /** A share of `health`. */
  regenPerSecond: number;
  loot: readonly LootLine[];
  /** The JSON of the `with` that made it from the template of its name. */
  overrides?: string | undefined;
  /** The JSON of its `data`, if it has a script to read it. */
  scriptData?: string | undefined;
}

export interface SpawnEntry {
  template: number;
  weight: number;
  flock: Flock;
  /** An index into `blockSets`, or -1. */
  blockSet: number;
  /** The number of a fluid's name, or 0. */
  fluid: number;
  /** Whether it spawns in that fluid, and not just near it. */
  inFluid: boolean;
  /** Those of its `MovementModes` that its template is able to use. */
  modes: Entry['modes'];
  /** How old its source must be before it can be drawn. */
  eligibleTicks: number;
  /** For a marker. */
  respawnTicks: number;
}

type Compiled<Rule> = Omit<Rule, 'entries'> & { index: number; entries: readonly SpawnEntry[] };

export type CompiledHabitat = Compiled<Habitat> & { environmentIds: ReadonlySet<number> };
export type CompiledWorldRule = Compiled<WorldRule> & CompiledHabitat;
export type CompiledMarkerRule = Compiled<MarkerRule> & {
  /** The wait after each of `blanks` is drawn. */
  blankTicks: readonly number[];
};
export type CompiledBeaconRule = Compiled<BeaconRule> &
  CompiledHabitat & { waitTicks: Range; firstWaitTicks: Range; idleTicks: number | null; vacantTicks: number };

export type CompiledSuppressionRule = SuppressionRule & { index: number };

/** Indexes outlive a reload, so a rule that a reload took away leaves a gap. */
export interface Content {
  tickRate: number;
  /** Ticks between one look around and the next: a second, or less. */
  pollTicks: number;
  sleepDistance: number | null;
  templates: readonly Template[];
  templateByName: ReadonlyMap<string, number>;
  /** In order of name. */
  effects: ReadonlyMap<string, Effect>;
  beacons: readonly (CompiledBeaconRule | undefined)[];
  world: readonly (CompiledWorldRule | undefined)[];
  markers: readonly (CompiledMarkerRule | undefined)[];
  suppression: readonly (CompiledSuppressionRule | undefined)[];
  /** Each list is in order of id. */
  worldByEnvironment: ReadonlyMap<number, readonly CompiledWorldRule[]>;
  autoBeaconsByEnvironment: ReadonlyMap<number, readonly CompiledBeaconRule[]>;
  blockSets: readonly string[];
  maxExclusionRadius: number;
  maxSuppressionReach: number;
  worldSpawns: {
    intervalTicks: number;
    minPlayerDistance: number;
    nearPlayers: { distance: number; cap: number; despawnDistance: number } | null;
  };
}
