/** Stuns and slows. Nothing else reads or writes their fields. */
import type { Creature } from './record.ts';

export const isStunned = (creature: Creature, tick: number): boolean => tick < creature.stunnedUntilTick;

/** The first tick on which it may act, which may be past. */
export const stunEnd = (creature: Creature): number => creature.stunnedUntilTick;

export function speedFactorOf(creature: Creature, tick: number): number {
  return tick < creature.slowedUntilTick ? creature.speedFactor : 1;
}

/** The tick on which `speedFactorOf` next changes by itself. */
export function nextSpeedChange(creature: Creature, tick: number): number {
  return tick < creature.slowedUntilTick ? creature.slowedUntilTick : Infinity;
}

/** A stun never shortens one that is running. */
export function stun(creature: Creature, tick: number, untilTick: number): void {
  const added = untilTick - Math.max(tick, creature.stunnedUntilTick);
  if (added <= 0) return;
  creature.stunnedUntilTick = untilTick;
  // The wait to give up only pauses: if it began again, a stun every few seconds would make a pillar safe.
  if (creature.stuckSinceTick !== 0) creature.stuckSinceTick += added;
}

export function endStun(creature: Creature): void {
  creature.stunnedUntilTick = 0;
}

/** A new speed replaces the last. */
export function slow(creature: Creature, speedFactor: number, untilTick: number): void {
  creature.slowedUntilTick = untilTick;
  creature.speedFactor = speedFactor;
}

export function endSlow(creature: Creature): void {
  creature.slowedUntilTick = 0;
}
