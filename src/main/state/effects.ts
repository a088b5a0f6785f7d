/** Effects, stats and lingering spells. None is ever changed, only replaced, so a snapshot need not copy them. */
import type { Located } from '../../shared/base/geometry.ts';
import type { Spell } from '../../shared/content/compiled.ts';
import type { Effect } from '../../shared/content/effects.ts';
import type { Actor } from './events.ts';

export interface RunningEffect {
  /** As it was when last applied, whatever a reload has done since. */
  readonly effect: Effect;
  /** Who applied each stack, oldest first. */
  readonly appliers: readonly (Actor | null)[];
  /** Its pulses are counted from here, however often it is renewed. */
  readonly startTick: number;
  readonly endTick: number;
}

/** Ground that goes on doing what a spell did. */
export interface Area {
  readonly spell: Spell;
  readonly at: Located;
  readonly startTick: number;
  readonly endTick: number;
}

export type NamedNumbers = Readonly<Record<string, number>>;

export const NO_EFFECTS: readonly never[] = Object.freeze([]);
export const NO_STATS: NamedNumbers = Object.freeze({});
