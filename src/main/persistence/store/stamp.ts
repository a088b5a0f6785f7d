/** What a snapshot says of the store, so that a restore can tell what each of the two has that the other lacks. */
import type { Change } from '../../database/changes.ts';
import type { Version } from '../../database/protocol.ts';
import type { InputQueue } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';

/** A restore hands ids and input numbers out again, so each is known by the run that gave it out. */
export interface RunStart {
  run: string;
  creature: number;
  input: number;
}

export interface Stamp {
  /** The first run of this world's name in this database. */
  history: string;
  /** What the database had not confirmed, oldest first, each with the write that it follows. */
  unwritten: { after: Version; players: [string, readonly Change[]][]; payouts: [string, number[]][] }[];
  clockMs: number;
  /** The stored timers of sources that had not been placed. */
  dormant: [string, number[]][];
  runs: RunStart[];
  /** Creatures that came from a `spawn` which an earlier snapshot holds, each with that input's number. */
  spawns: [creature: number, input: number][];
}

export interface Restored {
  stamp: Stamp | undefined;
  /** The same at each restore of one snapshot. */
  identity: string;
  inputs: InputQueue;
}

/** A store registers how to stamp its world's snapshots. */
export const stampers = new WeakMap<Sim, () => Stamp>();
/** A restore leaves here what the store will need. */
export const restored = new WeakMap<Sim, Restored>();
