import { LIMITS } from '../../../shared/base/limits.ts';
import { secondsToTicks } from '../../../shared/base/time.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { immunityIn, State } from '../../../shared/tables/creatures/states.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import { locate } from '../../content/schema/positions.ts';
import { targetOf, toTarget } from '../../state/actors.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { blankSource } from '../../state/sources.ts';
import { engage, enterState, retarget } from '../../systems/combat/engage.ts';
import { evades } from '../../systems/combat/evade.ts';
import { healCreature, resolveBlow } from '../../systems/combat/hits.ts';
import { currentThreat, fightOf, threatOf } from '../../systems/combat/threat.ts';
import { roomForCreatures, spawnCreature } from '../../systems/creatures/birth.ts';
import { effectsOf, isImmune } from '../../systems/creatures/effect-lists.ts';
import { adopt } from '../../systems/creatures/owners.ts';
import { startPush } from '../../systems/creatures/pushes.ts';
import { removeCreature } from '../../systems/creatures/removal.ts';
import { isFree, stateOf } from '../../systems/creatures/states.ts';
import { variantOf } from '../../systems/creatures/variants.ts';
import { hasSite } from '../../systems/players/respawns.ts';
import { isKnown, noteAttack, noteHeal, wasKnown } from './by.ts';

type Reference = InputOf<'kill'>['creature'];

const PUSH_MS = 250;

export function find({ sources, state }: Sim, reference: Reference): Creature | undefined {
  if (typeof reference === 'number') return state.creatures.byId(reference);
  const source = sources.byName.get(reference.source);
  return source && sources.representative(source);
}

/** Runs `act` on a creature that is there to be acted on. */
export function actOn(sim: Sim, reference: Reference, act: (creature: Creature) => Refusal): Refusal {
  const creature = find(sim, reference);
  return creature ? (immunityIn(stateOf(sim, creature)) ?? act(creature)) : 'unknown';
}

const ticksOf = (sim: Sim, durationMs: number): number => secondsToTicks(durationMs / 1000, sim.content.tickRate);

export function hit(
  sim: Sim,
  { creature: reference, by, damage, threat }: Omit<InputOf<'hit'>, 'type'>,
  isExact = false,
): Refusal {
  return actOn(sim, reference!, (creature) => {
    if (!wasKnown(sim, by)) return 'unknown';
    if (!isExact && isImmune(effectsOf(sim, creature))) return 'immune';
    noteAttack(sim, by);
    if (!isExact && evades(sim, creature, by ?? null)) return 'unreachable';
    return resolveBlow(sim, { by: by ?? null, victim: creature, damage, threat, isExact });
  });
}

export function kill(sim: Sim, { creature, by }: InputOf<'kill'>): Refusal {
  return hit(sim, { creature, by, damage: LIMITS.health }, true);
}

export function heal(sim: Sim, input: InputOf<'heal'>): Refusal {
  return actOn(sim, input.creature!, (creature) => {
    if (!wasKnown(sim, input.by)) return 'unknown';
    healCreature(sim, creature, input.amount);
    return noteHeal(sim, creature.id, input.by, input.amount);
  });
}

export function despawn(sim: Sim, input: InputOf<'despawn'>): Refusal {
  const creature = find(sim, input.creature);
  return creature ? removeCreature(sim, creature, 'host') : 'unknown';
}

/** A taunt makes no threat, so when it ends the creature goes back to whoever has most. */
export function taunt(sim: Sim, { creature: reference, by, durationMs }: InputOf<'taunt'>): Refusal {
  return actOn(sim, reference, (creature) => {
    if (!isKnown(sim, by)) return 'unknown';
    noteAttack(sim, by);
    const target = by === creature.id ? 0 : toTarget(sim, by);
    if (target === 0) return 'untargetable';
    const fight = fightOf(sim, creature);
    currentThreat(sim, creature, fight);
    threatOf(sim, fight, by);
    fight.tauntedUntilTick = sim.tick + ticksOf(sim, durationMs);
    sim.fights.tauntTimers.set({ due: fight.tauntedUntilTick, id: creature.id, kind: 0 });
    if (isFree(sim, creature)) return engage(sim, creature, target, false);
    const wasFleeing = stateOf(sim, creature) === State.fleeing;
    if (wasFleeing) enterState(sim, creature, State.combat);
    return wasFleeing || targetOf(sim, creature) !== by ? retarget(sim, creature, target) : undefined;
  });
}

export function push(sim: Sim, { creature: reference, offset, durationMs }: InputOf<'push'>): Refusal {
  const ticks = Math.max(1, ticksOf(sim, durationMs ?? PUSH_MS));
  return actOn(sim, reference, (creature) => startPush(sim, creature, locate(offset), ticks));
}

/** Several creatures may share a name, but not with something placed. */
export function spawn(sim: Sim, input: InputOf<'spawn'>): Refusal {
  const { name } = input;
  const owner = input.owner === undefined ? null : sim.roster.byKey.get(input.owner);
  if (!sim.content.templateByName.has(input.template) || owner === undefined) return 'unknown';
  const named = name === undefined ? undefined : sim.sources.byName.get(name);
  if (named ? named.kind !== 'host' : name !== undefined && hasSite(sim, name)) return 'duplicate';
  if (roomForCreatures(sim) === 0) return 'limit';
  const template = variantOf(sim, input.template, input.with);
  if (typeof template === 'string') return template;
  const at = { ...locate(input.at) };
  // The place is the host's choice, so it may be one that the creature avoids.
  if (!sim.state.navigation.stand(at, sim.content.templates[template].pushedBody)) return 'room';
  const source = named ?? (name === undefined ? null : sim.sources.add({ kind: 'host', ...blankSource(name) }));
  const creature = spawnCreature(sim, { template, at, kind: 'host', source, rule: null, leader: 0 });
  if (owner) adopt(sim, creature, owner);
  if (owner || input.rewards === false) sim.pays.set(creature.id, input.rewards ?? false);
}
