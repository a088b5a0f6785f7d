import { byCodeUnit } from '../../shared/base/order.ts';
import { type Gate, GATES } from '../../shared/spawning/gates.ts';
import { type CreatureState, State, STATE_NAMES } from '../../shared/tables/creatures/states.ts';
import type { Sim } from '../state/sim.ts';
import type { Pool } from '../threads/pool.ts';
import type { PhaseTimes } from '../tick/tick.ts';

export interface Stats {
  /** Ticks finished. */
  ticks: number;
  hour: number;
  day: number;
  alive: number;
  byState: Record<CreatureState, number>;
  players: number;
  chunks: number;
  /** Since the world began. */
  spawned: number;
  killed: number;
  removed: number;
  paths: {
    /** Searches where the straight line would not do, and the nodes that all searches expanded. */
    searches: number;
    nodes: number;
    /** Turns that the queue has granted, and how many of those came more than 5 ticks after the creature first asked. */
    queuedSearches: number;
    late: number;
    waiting: number;
    /** What queued searches used of `limits.pathNodesPerTick` in the last tick. */
    budgetUsed: number;
  };
  /** The spawn points that owe creatures and have no room for them. */
  blockedSpawnPoints: string[];
  /** How many tries each gate has stopped, by rule. */
  refusals: Record<string, Partial<Record<Gate, number>>>;
  /** Of the last tick. */
  phaseMs: PhaseTimes;
  /** The workers that the next tick will use; 0 is inline. */
  threads: number;
  jobsPerWorker: number[];
  jobsInline: number;
  /** Jobs that were undone and run again because their worker failed. */
  jobsRerun: number;
  /** Workers that threw, exited or hung since the world began. In a shared pool, whichever world they were serving. */
  workersReplaced: number;
  /** Why a worker last failed while it was serving this world. */
  lastWorkerFault: { tick: number; message: string } | null;
  /** Shared memory that the world has asked for. The system supplies only the part that is used. */
  sharedBytes: number;
  /** Null if the world has no store. */
  store: StoreStats | null;
}

export function statsOf(sim: Sim, pool: Pool, phaseMs: PhaseTimes, store: StoreStats | null): Stats {
  const { counts, moment } = sim;
  const refusals = [...counts.refusals]
    .sort(([a], [b]) => byCodeUnit(a, b))
    .map(([rule, byGate]) => [
      rule,
      Object.fromEntries(byGate.flatMap((count, i) => (count > 0 ? [[GATES[i], count]] : []))),
    ]);
  return {
    ticks: moment.tick - 1,
    hour: moment.hour,
    day: moment.day,
    alive: sim.state.creatures.slotById.size - counts.byState[State.dead],
    byState: countByState(sim),
    players: sim.roster.byKey.size,
    chunks: sim.terrain.chunks.size,
    spawned: counts.spawned,
    killed: counts.killed,
    removed: counts.removed,
    paths: {
      searches: counts.paths,
      nodes: counts.pathNodes,
      queuedSearches: counts.longPaths,
      late: counts.latePaths,
      waiting: sim.searches.size,
      budgetUsed: counts.budgetUsed,
    },
    blockedSpawnPoints: Array.from(sim.points.barrenAt.keys(), ({ name }) => name).sort(byCodeUnit),
    refusals: Object.fromEntries(refusals) as Stats['refusals'],
    phaseMs: { ...phaseMs },
    threads: pool.threads,
    jobsPerWorker: [...pool.dispatcher.jobsPerWorker],
    jobsInline: pool.jobsInline,
    jobsRerun: pool.dispatcher.jobsRerun,
    workersReplaced: pool.dispatcher.workersReplaced,
    lastWorkerFault: pool.dispatcher.lastFault && { ...pool.dispatcher.lastFault },
    sharedBytes: sim.state.memory.bytes,
    store,
  };
}

export function countByState({ counts }: Sim): Stats['byState'] {
  const byState = Object.fromEntries(STATE_NAMES.map((name) => [name, 0])) as Stats['byState'];
  counts.byState.forEach((count, state) => (byState[STATE_NAMES[state]] += count));
  return byState;
}

export interface StoreStats {
  /** `down` from a failure until a retry works. */
  state: 'up' | 'down';
  error: string | null;
  /** Players whose latest progress the database has not confirmed. */
  unwrittenPlayers: number;
  /** The age of the oldest progress or timer that the database has not confirmed, in milliseconds; 0 if none. */
  lagMs: number;
  /** Players who wait outside the world for their row, and the inputs that wait with them. */
  waitingPlayers: number;
  heldInputs: number;
  /** Transactions confirmed since the world opened. */
  writes: number;
  /** How long the stored timers had stood still when it opened, for a host that wants to `skipTime`. */
  downtimeMs: number;
}
