/** How much a blow does: first the factors of effects, and then the host's `damage` function. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { Purpose } from '../../../shared/base/random.ts';
import { describeThrow, ignoreRejection } from '../../../shared/scripting/thrown.ts';
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { Combatant, DamageFunction } from '../../content/schema/effects.ts';
import type { DamageAnswer } from '../../state/damage-calls.ts';
import { NO_EFFECTS, type RunningEffect } from '../../state/effects.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { type Bearer, effectsOf, findBearer, isImmune, namesOf } from '../creatures/effect-lists.ts';
import { templateOf } from '../creatures/states.ts';
import { statsOf } from '../creatures/stats.ts';

export interface Blow {
  by: Actor | null;
  victim: Bearer;
  damage: number;
  /** The default is the damage. */
  threat?: number | undefined;
  /** For a creature's own attack: the spell, or null for melee. */
  spell?: string | null;
  /** For that too: the creature, whose script hears of it. */
  attacker?: Creature | undefined;
  /** The effect whose pulse it is. */
  effect?: string;
  /** Nothing changes its amount. The `kill` input is such a blow. */
  isExact?: boolean;
}

const WANTED = 'damage must return a number, or { amount, threat, tag } with two numbers and a short text';

export function weighBlow(sim: Sim, blow: Blow): DamageAnswer {
  const { by, victim, damage, isExact } = blow;
  if (isExact) return damage;
  const taken = effectsOf(sim, victim);
  if (isImmune(taken)) return 0;
  const factor = factorOf(effectsOfActor(sim, by), 'damageDealtFactor') * factorOf(taken, 'damageTakenFactor');
  // Many stacks can overflow, and infinity times none is not a number.
  const amount = factor === 1 ? damage : wholePoints(damage * factor || 0);
  const formula = sim.options.damage;
  return formula ? askHost(sim, formula, blow, amount) : amount;
}

const wholePoints = (amount: number): number => Math.round(bounded(amount));
const bounded = (amount: number): number => Math.max(0, Math.min(Number.MAX_SAFE_INTEGER, amount));

function effectsOfActor({ roster, effects }: Sim, by: Actor | null): readonly RunningEffect[] {
  if (typeof by === 'string') return roster.byKey.get(by)?.effects ?? NO_EFFECTS;
  return (by !== null && effects.size > 0 && effects.get(by)) || NO_EFFECTS;
}

function factorOf(effects: readonly RunningEffect[], which: 'damageDealtFactor' | 'damageTakenFactor'): number {
  let factor = 1;
  for (let i = 0; i < effects.length; i++) {
    const { effect, appliers } = effects[i];
    for (let stack = 0; stack < appliers.length; stack++) factor *= effect[which];
  }
  return factor;
}

function askHost(sim: Sim, formula: DamageFunction, { by, victim, spell, effect }: Blow, amount: number): DamageAnswer {
  const { damageCalls: calls, tick } = sim;
  if (calls.tick !== tick) [calls.tick, calls.count] = [tick, 0];
  const turn = calls.count++;
  const attacker = by === null ? undefined : findBearer(sim, by);
  let draws = 0;
  try {
    const answer = checked(
      formula({
        by: attacker ? describe(sim, attacker) : null,
        target: describe(sim, victim),
        amount,
        spell: spell ?? null,
        effect: effect ?? null,
        // Each draw has an address of its own, so one that is kept and called later disturbs nothing.
        random: () => sim.damageDice.at(tick, turn + draws++ * 0x1_0000_0000, Purpose.damage).unit(),
      }),
    );
    if (calls.recordedTick === tick) calls.answers.push(answer);
    return answer;
  } catch (thrown) {
    const told = describeThrow(thrown);
    if (calls.recordedTick === tick) calls.answers.push(told.message);
    const creature = 'key' in victim ? (typeof by === 'number' ? by : null) : victim.id;
    sim.log.emitFault('damage', creature, told, 'the blow landed unchanged');
    return amount;
  }
}

const isNumber = (value: unknown): value is number => typeof value === 'number' && !Number.isNaN(value);

function checked(answer: unknown): DamageAnswer {
  if (isNumber(answer)) return wholePoints(answer);
  // Read once, since a getter may answer differently the next time.
  const { amount, threat, tag } = (answer ?? {}) as Record<string, unknown>;
  const isTag = tag === undefined || (typeof tag === 'string' && tag.length <= LIMITS.nameLength);
  if (!isNumber(amount) || !(threat === undefined || isNumber(threat)) || !isTag) {
    ignoreRejection(answer);
    throw new TypeError(WANTED);
  }
  if (threat === undefined && tag === undefined) return wholePoints(amount);
  return { amount: wholePoints(amount), threat: threat === undefined ? undefined : bounded(threat), tag };
}

function describe(sim: Sim, bearer: Bearer): Combatant {
  const effects = namesOf(effectsOf(sim, bearer));
  if ('key' in bearer) {
    const { key, level, health, maxHealth, groups, stats } = bearer;
    return { id: null, template: null, key, level, health, maxHealth, groups, effects, stats };
  }
  const { name, health: maxHealth, groups } = templateOf(sim, bearer);
  const health = healthOf(sim, bearer);
  const stats = statsOf(sim, bearer);
  return { id: bearer.id, template: name, key: null, level: null, health, maxHealth, groups, effects, stats };
}
