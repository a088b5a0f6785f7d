/** What a creature's effects add up to, for its stun and its speed. */
import type { Creature } from './record.ts';
import { holdStuck } from './stuck.ts';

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

/** Makes its stun longer or shorter. */
export function setStun(creature: Creature, tick: number, untilTick: number): void {
  const added = Math.max(tick, untilTick) - Math.max(tick, creature.stunnedUntilTick);
  if (added === 0) return;
  creature.stunnedUntilTick = untilTick;
  holdStuck(creature, tick);
}

/** Returns whether that is another speed. */
export function setSpeed(creature: Creature, speedFactor: number, untilTick: number): boolean {
  const before = creature.slowedUntilTick === 0 ? 1 : creature.speedFactor;
  creature.slowedUntilTick = untilTick;
  creature.speedFactor = untilTick === 0 ? 0 : speedFactor;
  return speedFactor !== before;
}
