/** What the three kinds of spawner share: drawing an entry, finding room for its flock, and asking for the spawn. */
import type { SpawnEntry } from '../../shared/content/compiled.ts';
import { IntentKind, RULE_KINDS } from '../../shared/jobs/intents.ts';
import { awayFromWalls } from '../../shared/spawning/clearance.ts';
import { entryGate, furthestGate, type Gate, GATES, type Spawner, type Spot } from '../../shared/spawning/gates.ts';
import { type Admits, spotsAround } from '../../shared/spawning/room.ts';
import type { ThinkContext } from '../context/think-context.ts';

/** A try ends after this many flocks have found no room, since looking for room is the costly part. */
export const CRAMPED_TRIES = 3;

/** Each entry's weight at a spot, 0 where it does not fit; and the gate that stopped them, if none does. */
export function weigh(
  ctx: ThinkContext,
  entries: readonly SpawnEntry[],
  spot: Spot,
  spawner: Spawner,
): { weights: number[]; gate: Gate | null } {
  const gates = entries.map((entry) => entryGate(ctx, entry, spot, spawner));
  return { weights: entries.map((entry, i) => (gates[i] ? 0 : entry.weight)), gate: furthestGate(gates) };
}

export function drawFlockSize({ dice }: ThinkContext, { flock }: SpawnEntry): number {
  return flock.minSize + Math.max(0, dice.weighted(flock.weights));
}

/** Up to `size` spots, the leader's first, each clear of walls if there is room. */
export function gatherFlock(ctx: ThinkContext, entry: SpawnEntry, leader: Spot, size: number, admits: Admits): Spot[] {
  const { dice } = ctx;
  const candidates = spotsAround(ctx, entry, leader, size, admits);
  const flock = [leader];
  while (flock.length < size && candidates.length > 0) {
    flock.push(...candidates.splice(dice.between(0, candidates.length - 1), 1));
  }
  const { navigation } = ctx.state;
  const template = ctx.content.templates[entry.template];
  if (template.radius === 0) return flock;
  const taken = new Set(flock.map((spot) => navigation.cellOf(spot)));
  return flock.map((spot) => {
    // A world rule counts a flock against its leader's chunk.
    const allows = (next: Spot): boolean =>
      navigation.chunkOf(next) === navigation.chunkOf(spot) &&
      !taken.has(navigation.cellOf(next)) &&
      admits(entry, next);
    const clear = awayFromWalls(navigation, spot, template, allows);
    taken.add(navigation.cellOf(clear));
    return clear;
  });
}

export function requestFlock(
  ctx: ThinkContext,
  kind: number,
  row: number,
  rule: number,
  entry: number,
  spots: Spot[],
): void {
  spots.forEach((spot, member) => ctx.intents.add(kind, row, rule, entry, member).at(spot));
}

export function countRefusal(ctx: ThinkContext, kind: (typeof RULE_KINDS)[number], rule: number, gate: Gate): void {
  ctx.intents.add(IntentKind.refusal, RULE_KINDS.indexOf(kind), rule, GATES.indexOf(gate));
}
