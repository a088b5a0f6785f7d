/**
 * Only being led away resets a creature. When its attackers move it, by a push or by making it run, its leash is let
 * out, and is then taken in again as it comes back. `leashSlack` is one byte: twice the root of the extra length.
 */
import type { Template } from '../../content/compiled.ts';
import type { Creature } from './record.ts';

const ENDLESS = 255;
/** The most room that it has to fight in, beyond the place that it was moved to. */
const ROOM = 8;

export function leashOf({ leashSlack }: Creature, { leash }: Template): number {
  return leashSlack === ENDLESS ? Infinity : leash + (leashSlack * leashSlack) / 4;
}

export function slackenLeash(creature: Creature): void {
  creature.leashSlack = ENDLESS;
}

/** `distance` is how far it is from where the leash is tied. */
export function tightenLeash(creature: Creature, { leash }: Template, distance: number): void {
  const extra = Math.max(0, distance + Math.min(ROOM, leash / 2) - leash);
  creature.leashSlack = Math.min(creature.leashSlack, Math.ceil(2 * Math.sqrt(extra)));
}
