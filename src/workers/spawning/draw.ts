/** What the three kinds of spawner share: drawing an entry, finding room for its flock, and asking for the spawn. */
import type { SpawnEntry } from '../../shared/content/compiled.ts';
import { RULE_KINDS, Want } from '../../shared/jobs/intents.ts';
import { type Asker, entryGate, furthestGate, type Gate, GATES, type Spot } from '../../shared/spawning/gates.ts';
import { type Admits, spotsAround } from '../../shared/spawning/room.ts';
import type { Job } from '../context/job.ts';

/** A try ends after this many flocks have found no room, since looking for room is the dear part. */
export const CRAMPED_TRIES = 3;

/** Each span of a column, as a spot in its middle. */
export function spotsIn({ terrain }: Job, x: number, z: number): Spot[] {
  const spots: Spot[] = [];
  for (let span = terrain.lowestSpan(terrain.columnAt(x, z)); span >= 0; span = terrain.spanAbove(span)) {
    spots.push({ x: x + 0.5, y: terrain.spans.floor[span], z: z + 0.5, span });
  }
  return spots;
}

/** Each entry's weight at a spot, 0 where it does not fit; and the gate that stopped them, if none does. */
export function weigh(
  job: Job,
  entries: readonly SpawnEntry[],
  spot: Spot,
  asker: Asker,
): { weights: number[]; gate: Gate | null } {
  const gates = entries.map((entry) => entryGate(job, entry, spot, asker));
  return { weights: entries.map((entry, i) => (gates[i] ? 0 : entry.weight)), gate: furthestGate(gates) };
}

export function drawFlockSize({ dice }: Job, { flock }: SpawnEntry): number {
  return flock.minSize + Math.max(0, dice.weighted(flock.weights));
}

/** Up to `size` spots, the leader's first. */
export function gatherFlock(job: Job, entry: SpawnEntry, leader: Spot, size: number, admits: Admits): Spot[] {
  const { dice } = job;
  const candidates = spotsAround(job, entry, leader, size, admits);
  const flock = [leader];
  while (flock.length < size && candidates.length > 0) {
    flock.push(...candidates.splice(dice.between(0, candidates.length - 1), 1));
  }
  return flock;
}

export function wantFlock(job: Job, want: number, row: number, rule: number, entry: number, spots: Spot[]): void {
  spots.forEach((spot, member) => job.intents.add(want, row, rule, entry, member).at(spot));
}

export function countRefusal(job: Job, kind: (typeof RULE_KINDS)[number], rule: number, gate: Gate): void {
  job.intents.add(Want.refusal, RULE_KINDS.indexOf(kind), rule, GATES.indexOf(gate));
}
