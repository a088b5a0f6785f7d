/** Effects and lingering spells: who has which, until when, and what they make of a blow. */
import type { WorldEvent } from '../../../dist/index.js';
import { type Actor, type Creature, demand, type EventOf, type Ledger, type Player } from './ledger.ts';

type Bearer = Creature | Player;

interface Running {
  appliers: (Actor | null)[];
  startTick: number;
  endTick: number;
  /** Only `control` may stun for less than its whole time. */
  stunTick: number;
  /** The reason for which it must end in this tick. */
  owed?: 'damage' | 'removed';
  pulses: Set<string>;
}

const lists = new WeakMap<Bearer, Map<string, Running>>();
const areas = new WeakMap<Creature, EventOf<'areaStarted'>[]>();

export const effectsOf = (bearer: Bearer) => lists.get(bearer) ?? lists.set(bearer, new Map()).get(bearer)!;
const areasOf = (caster: Creature) => areas.get(caster) ?? areas.set(caster, []).get(caster)!;
const ruleOf = (ledger: Ledger, name: string) => ledger.options.effects![name] ?? { durationMs: 0 };

export const bearerOf = ({ players, creatures }: Ledger, actor: Actor | null) =>
  typeof actor === 'string' ? players.get(actor) : creatures.get(actor!);

export const isImmune = (ledger: Ledger, bearer: Bearer) =>
  [...effectsOf(bearer).keys()].some((name) => ruleOf(ledger, name).immune);

export const isStunned = ({ tick }: Ledger, creature: Creature) =>
  [...effectsOf(creature).values()].some(({ stunTick }) => tick < stunTick);

export const mayCast = (ledger: Ledger, creature: Creature) =>
  [...effectsOf(creature).keys()].every((name) => !ruleOf(ledger, name).silence && !ruleOf(ledger, name).fear);

export function weigh(ledger: Ledger, by: Actor | null, victim: Bearer, damage: number) {
  if (isImmune(ledger, victim)) return 0;
  const factorOf = (bearer: Bearer | undefined, field: 'damageDealtFactor' | 'damageTakenFactor') =>
    [...(bearer ? effectsOf(bearer) : [])].reduce(
      (factor, [name, { appliers }]) => factor * (ruleOf(ledger, name)[field] ?? 1) ** appliers.length,
      1,
    );
  const amount = Math.round(
    damage * factorOf(bearerOf(ledger, by), 'damageDealtFactor') * factorOf(victim, 'damageTakenFactor'),
  );
  // The simulation's formula reads only the amount.
  return (ledger.options.damage?.({ amount } as never) as number | undefined) ?? amount;
}

export function noteDamage(ledger: Ledger, victim: Bearer) {
  for (const [name, running] of effectsOf(victim)) if (ruleOf(ledger, name).breaksOnDamage) running.owed = 'damage';
}

export function endEffectsByDeath(ledger: Ledger, bearer: Bearer) {
  const effects = effectsOf(bearer);
  while (effects.size > 0) {
    const { effect } = ledger.take('death ends every effect', 'effectEnded', { reason: 'death' });
    demand(effects.delete(effect), 'only an effect that is running ends');
  }
}

export function endAreasByRemoval(ledger: Ledger, caster: Creature) {
  for (const { at } of areasOf(caster).splice(0)) ledger.take('removal ends its areas', 'areaEnded', { at });
}

export function effectStarted(
  ledger: Ledger,
  { creature, player, effect, by, stacks, endsTick }: EventOf<'effectStarted'>,
) {
  const { tick } = ledger;
  const bearer = bearerOf(ledger, creature ?? player);
  demand(bearer && ('key' in bearer ? bearer.alive : !bearer.corpse), 'an effect starts on the living');
  demand('key' in bearer || !ledger.templateOf(bearer).immuneTo.includes(effect), 'immuneTo holds');
  const running = effectsOf(bearer).get(effect) ?? {
    appliers: [],
    startTick: tick,
    endTick: 0,
    stunTick: 0,
    pulses: new Set(),
  };
  const { maxStacks = 1, durationMs, stun } = ruleOf(ledger, effect);
  effectsOf(bearer).set(effect, running);
  running.appliers = [...running.appliers, by].slice(-maxStacks);
  running.endTick = endsTick;
  if (stun) running.stunTick = endsTick;
  demand(stacks === running.appliers.length, 'stacks add up');
  demand(
    effect === 'control' || endsTick === tick + ledger.ticksOf(durationMs),
    'timers are exact: the length of an effect',
  );
}

export function effectEnded(ledger: Ledger, { creature, player, effect, reason }: EventOf<'effectEnded'>) {
  const bearer = bearerOf(ledger, creature ?? player);
  const running = bearer && effectsOf(bearer).get(effect);
  demand(running, 'only an effect that is running ends');
  if (reason === 'expired') demand(running.endTick === ledger.tick, 'timers are exact: the effect ends early');
  else if (reason === 'reset') demand((bearer as Creature).isReturning, 'only a reset ends an effect as one');
  else demand(running.owed === reason, `nothing ended this effect as ${reason}`);
  effectsOf(bearer).delete(effect);
}

/** Returns how many stacks take part. A heal does not name its applier, so the simulation's does not stack. */
export function pulse(ledger: Ledger, bearer: Bearer | undefined, effect: string, by?: Actor | null) {
  const { tick } = ledger;
  const running = bearer && effectsOf(bearer).get(effect);
  demand(running, 'only an effect that is running pulses');
  const isDue =
    tick > running.startTick && (tick - running.startTick) % ledger.ticksOf(ruleOf(ledger, effect).everyMs!) === 0;
  demand(isDue, 'timers are exact: no pulse is due');
  // An `attack` names no player, so those take their turns in order.
  const applier = [...new Set(running.appliers)].find(
    (each) =>
      !running.pulses.has(JSON.stringify([tick, each])) &&
      (by === undefined || each === by || (by === null && 'key' in bearer && typeof each === 'string')),
  );
  demand(applier !== undefined, 'each applier pulses once');
  running.pulses.add(JSON.stringify([tick, applier]));
  const { damage = 0, heal = 0 } = ruleOf(ledger, effect);
  return { by: applier, amount: (damage + heal) * running.appliers.filter((each) => each === applier).length };
}

export function areaStarted(caster: Creature, event: EventOf<'areaStarted'>) {
  demand(areasOf(caster).push(event) <= 16, 'caps hold: the areas of a caster');
}

export function areaEnded(caster: Creature, { at }: EventOf<'areaEnded'>) {
  const index = areasOf(caster).findIndex((area) => area.at.join() === at.join());
  demand(index >= 0, 'only an area that is there ends');
  areasOf(caster).splice(index, 1);
}

export function hasAreaDue(ledger: Ledger, caster: Creature, spell: string) {
  const every = ledger.ticksOf(ledger.templateOf(caster).spells[spell].everyMs!);
  return areasOf(caster).some(({ tick }) => (ledger.tick - tick) % every === 0);
}

/** How many of this tick's events come before its inputs: up to the last pulse or end, and what that brought about. */
export function countPulseEvents(ledger: Ledger) {
  const { events, tick } = ledger;
  const isPulse = (event: WorldEvent) => {
    if (event.type === 'effectEnded') return event.reason === 'expired';
    if (event.type === 'areaEnded')
      return areasOf(ledger.creatures.get(event.creature)!).some(({ endsTick }) => endsTick === tick);
    if (event.type !== 'attack' && event.type !== 'damaged') return event.type === 'playerHealed';
    return event.effect !== undefined || (event.type === 'attack' && !!ledger.options.spells![event.spell!]?.radius);
  };
  const later = events.findIndex(
    ({ input, type }) => input !== undefined || type === 'areaStarted' || type === 'spawned',
  );
  return events.slice(0, later < 0 ? undefined : later).findLastIndex(isPulse) + 1;
}

export function checkNoEffectIsLate({ tick, creatures, players }: Ledger) {
  for (const bearer of [...creatures.values(), ...players.values()]) {
    for (const [name, { endTick, owed }] of effectsOf(bearer)) {
      demand(endTick > tick && !owed && !(bearer as Creature).isReturning, `timers are exact: ${name} has not ended`);
    }
  }
  for (const caster of creatures.values()) {
    demand(
      areasOf(caster).every(({ endsTick }) => endsTick > tick && !caster.isReturning),
      'timers are exact: an area has not ended',
    );
  }
}
