/** Effects, stats, and the function that decides what a blow does. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { durationMs, name, points } from './fields.ts';

const factor = z.number().min(0).max(1000);

export const effectList = z.array(name).max(LIMITS.effectsAtOnce);
export const effectNames = z.union([name, effectList]);

export const statsSchema = z
  .record(name, z.number())
  .refine((stats) => Object.keys(stats).length <= LIMITS.stats, `may have at most ${LIMITS.stats} names`);

export const effectSchema = z
  .strictObject({
    /** How long it lasts, in milliseconds. */
    durationMs,
    /** The time between its pulses, in milliseconds. Default 1,000. */
    everyMs: durationMs.positive().default(1000),
    /** The damage of each pulse, in whole points for each stack. Default 0. */
    damage: points.default(0),
    /** The health that each pulse restores, in whole points for each stack. Default 0. */
    heal: points.default(0),
    /** Multiplies its bearer's speed, from 0 to 10. Default 1. */
    speedFactor: z.number().min(0).max(10).default(1),
    /** Stops all that its bearer does. Default false. */
    stun: z.boolean().default(false),
    /** Stops its bearer's spells. Default false. */
    silence: z.boolean().default(false),
    /** Makes its bearer run from its target. Default false. */
    fear: z.boolean().default(false),
    /** Its bearer takes no damage, and no new harmful effect. Default false. */
    immune: z.boolean().default(false),
    /** Multiplies the damage that its bearer deals, once for each stack, from 0 to 1,000. Default 1. */
    damageDealtFactor: factor.default(1),
    /** Multiplies the damage that its bearer takes, once for each stack, from 0 to 1,000. Default 1. */
    damageTakenFactor: factor.default(1),
    /** Ends when its bearer takes damage from anything but this effect. Default false. */
    breaksOnDamage: z.boolean().default(false),
    /** How many times it adds up on one bearer, from 1 to 100. Default 1. */
    maxStacks: z.int().min(1).max(LIMITS.stacks).default(1),
  })
  .refine(({ damage, heal, everyMs, durationMs: lasts }) => damage + heal === 0 || everyMs <= lasts, {
    path: ['everyMs'],
    message: 'is longer than durationMs, so the effect would never pulse',
  });

/** One of the `effects` option. */
export type Effect = z.input<typeof effectSchema>;

/** One side of a blow, as it is just before the blow lands. */
export interface Combatant {
  /** A creature has an id and a template, and a player a key and a level. The others are null. */
  id: number | null;
  template: string | null;
  key: string | null;
  level: number | null;
  /** Both are null for a player whose health the host keeps. */
  health: number | null;
  maxHealth: number | null;
  groups: readonly string[];
  /** The names of its effects. */
  effects: readonly string[];
  stats: Readonly<Record<string, number>>;
}

/** Decides what a blow does. It runs on the main thread, and may read the host's own state. */
export type DamageFunction = (blow: {
  /** Null if nobody dealt it, or one who has since gone. */
  by: Combatant | null;
  target: Combatant;
  /** In whole points, after the factors of effects. */
  amount: number;
  spell: string | null;
  effect: string | null;
  /** From 0 up to, but not including, 1. The world's seed decides it. */
  random: () => number;
}) => number | { amount: number; threat?: number | undefined; tag?: string | undefined };
