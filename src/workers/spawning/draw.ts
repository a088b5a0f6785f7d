/** What the three kinds of spawner share: drawing an entry, finding room for its flock, and asking for the spawn. */
import type { SpawnEntry } from '../../shared/content.ts';
import { RULE_KINDS, Want } from '../../shared/intents.ts';
import { type Asker, entryGate, furthestGate, type Gate, GATES, type Spot } from '../../shared/spawning/gates.ts';
import { NO_FLOOR } from '../../shared/terrain/layout.ts';
import { step } from '../../shared/terrain/walk.ts';
import type { Job } from '../job.ts';

const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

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

/** Up to `size` spots, the leader's first, each in a column of its own that can be walked to from the leader's. */
export function gatherFlock(
  job: Job,
  entry: SpawnEntry,
  leader: Spot,
  size: number,
  passes: (spot: Spot) => boolean,
): Spot[] {
  const { terrain, dice } = job;
  const { roamBody } = job.content.templates[entry.template];
  const wanted = (size - 1) * 3;
  const reached = [leader];
  const seen = new Set([terrain.columnUnder(leader)]);
  const candidates: Spot[] = [];
  for (let i = 0; i < reached.length && i < size * 8 + 16 && candidates.length < wanted; i++) {
    const from = reached[i];
    for (const [dx, dz] of SIDES) {
      const x = Math.floor(from.x) + dx;
      const z = Math.floor(from.z) + dz;
      const column = terrain.columnAt(x, z);
      const y = seen.has(column) ? NO_FLOOR : step(terrain, terrain.columnUnder(from), from.y, column, roamBody);
      if (y === NO_FLOOR) continue;
      const spot = { x: x + 0.5, y, z: z + 0.5, span: terrain.spanBelow(column, y) };
      seen.add(column);
      reached.push(spot);
      if (passes(spot)) candidates.push(spot);
    }
  }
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
