/**
 * The time that a fighter has had no way to its target, since it last struck. Nothing else reads `stuckSinceTick`.
 *
 * The record is full, so that one number holds it all. Its whole part is the tick on which the present wait began, or 0.
 * Its fraction holds the ticks of earlier waits, and the flags below.
 */
import { GIVE_UP_SECONDS } from '../../content/built-in-scripts.ts';
import type { Creature } from './record.ts';

/** The target may only be jumping, or a search may yet find a way. If so, this wait is not counted. */
const UNSURE = 1;
/** A stun or a fright has stopped the clock. The whole part is then the length of the wait, plus one. */
const HELD = 2;
/** Its target has dodged a cast in this wait, so a spell is no longer a way to strike. */
const DODGED = 4;
const FLAG_BITS = 3;
const FLAGS = (1 << FLAG_BITS) - 1;
/** More than it ever waits, at the highest tick rate. */
const MAX_EARLIER = 8191;
const FRACTION = (MAX_EARLIER + 1) << FLAG_BITS;

const fractionOf = ({ stuckSinceTick }: Creature): number => ((stuckSinceTick % 1) * FRACTION) | 0;

function write(creature: Creature, whole: number, earlier: number, flags: number): void {
  creature.stuckSinceTick = whole + ((Math.min(earlier, MAX_EARLIER) << FLAG_BITS) | flags) / FRACTION;
}

export const isStuck = (creature: Creature): boolean => creature.stuckSinceTick >= 1;
export const hasBeenDodged = (creature: Creature): boolean => (fractionOf(creature) & DODGED) !== 0;

/** The length of the present wait. */
export function waitTicks(creature: Creature, tick: number): number {
  const whole = Math.floor(creature.stuckSinceTick);
  return whole === 0 ? 0 : (fractionOf(creature) & HELD) !== 0 ? whole - 1 : tick - whole;
}

/** All its waits together. One that is unsure must last a second before any of them count. */
export function stuckTicks(creature: Creature, tick: number, secondTicks: number): number {
  const wait = waitTicks(creature, tick);
  const fraction = fractionOf(creature);
  return (fraction & UNSURE) !== 0 && wait < secondTicks ? wait : wait + (fraction >> FLAG_BITS);
}

export function ticksUntilGivingUp(creature: Creature, tick: number, tickRate: number): number {
  const fraction = fractionOf(creature);
  const wait = waitTicks(creature, tick);
  const left = Math.ceil(GIVE_UP_SECONDS * tickRate) - wait - (fraction >> FLAG_BITS);
  return (fraction & UNSURE) !== 0 ? Math.max(left, Math.ceil(tickRate) - wait) : left;
}

/** Starts a wait, or goes on with one. */
export function noteStuck(creature: Creature, tick: number, isSure: boolean): void {
  const fraction = fractionOf(creature);
  const flags = isStuck(creature) ? fraction & (UNSURE | DODGED) : UNSURE;
  write(creature, tick - waitTicks(creature, tick), fraction >> FLAG_BITS, isSure ? flags & ~UNSURE : flags);
}

/** A cast has failed for want of range or sight. With no wait under way, one began `ticks` ago. */
export function noteDodge(creature: Creature, tick: number, ticks: number): void {
  noteStuck(creature, isStuck(creature) ? tick : Math.max(1, tick - ticks), false);
  if (!hasBeenDodged(creature)) creature.stuckSinceTick += DODGED / FRACTION;
}

/** It has a way again. The time is kept until it strikes. */
export function noteWay(creature: Creature, tick: number): void {
  if (!isStuck(creature)) return;
  const fraction = fractionOf(creature);
  write(creature, 0, (fraction >> FLAG_BITS) + ((fraction & UNSURE) !== 0 ? 0 : waitTicks(creature, tick)), 0);
}

/** Stops the clock until the next `noteStuck`. If it began again, a stun every second would make a pillar safe. */
export function holdStuck(creature: Creature, tick: number): void {
  if (!isStuck(creature)) return;
  const fraction = fractionOf(creature);
  write(creature, waitTicks(creature, tick) + 1, fraction >> FLAG_BITS, (fraction & FLAGS) | HELD);
}

/** Sets the total back to this many ticks, with the clock running. */
export function rewindStuck(creature: Creature, tick: number, ticks: number): void {
  write(creature, tick, ticks, fractionOf(creature) & DODGED);
}

export function clearStuck(creature: Creature): void {
  creature.stuckSinceTick = 0;
}
