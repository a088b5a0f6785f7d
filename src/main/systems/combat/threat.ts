/** Who a creature fights, when more than one has earned it. */
import { distanceSquared } from '../../../shared/base/geometry.ts';
import { GIVE_UP_SECONDS } from '../../../shared/content/built-in-scripts.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import { isCurrent, liveTargetOf, targetOf, targetPosition, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Fight, Threat } from '../../state/fights.ts';
import type { Sim } from '../../state/sim.ts';
import { stateOf } from '../creatures/states.ts';
import { reachTo } from '../creatures/targets.ts';
import { listEnemy } from './enemies.ts';
import { answerCall, retarget, startReturn } from './engage.ts';
import { cannotMove, canStrikeWithin, hasWaited, hasWayTo, rangeBy } from './evade.ts';

/** The tenths of the current target's threat that another must pass, in melee range and out of it. */
const TENTHS_NEAR = 11;
const TENTHS_FAR = 13;
const ORDER_SECONDS = 5;

export function fightOf(sim: Sim, { id }: Creature): Fight {
  return sim.fights.open(id);
}

/** The actor must be able to be a target. One who is new becomes the enemy of its whole pack. */
export function threatOf(sim: Sim, fight: Fight, actor: Actor): Threat {
  if (!fight.pack) return listEnemy(sim, fight, actor);
  const before = fight.threats.get(actor);
  const threat = listEnemy(sim, fight, actor);
  if (threat !== before) for (const mate of fight.pack.members) if (mate.id !== actor) listEnemy(sim, mate, actor);
  return threat;
}

/** The threat of its present target, which is on the list even if it never dealt a blow. */
export function currentThreat(sim: Sim, creature: Creature, fight: Fight): Threat | null {
  const actor = liveTargetOf(sim, creature);
  return actor === null ? null : threatOf(sim, fight, actor);
}

/** Turns on whichever of these has the most threat, if that is enough more than its target's. */
export function reconsider(
  sim: Sim,
  creature: Creature,
  fight: Fight,
  rivals: Iterable<Actor> = fight.threats.keys(),
): void {
  const current = currentThreat(sim, creature, fight);
  if (
    !current ||
    sim.tick < Math.max(fight.tauntedUntilTick, fight.orderedUntilTick) ||
    stateOf(sim, creature) !== State.combat
  )
    return;
  const at = sim.state.creatures.position(creature.slot);
  const rival = strongest(sim, fight, rivals, (threat, target) => {
    if (threat === current || sim.tick < threat.unreachableUntilTick) return false;
    const reach = reachTo(sim, creature, target);
    const isNear = distanceSquared(at, targetPosition(sim, target)) <= reach * reach;
    if (threat.amount * 10 <= current.amount * (isNear ? TENTHS_NEAR : TENTHS_FAR)) return false;
    return (
      !cannotMove(sim, creature) || canStrikeNow(sim, creature, target) || !canStrikeNow(sim, creature, creature.target)
    );
  });
  if (rival !== 0) retarget(sim, creature, rival);
}

/** After a blow. One that has no way to its target turns on an attacker that it can get at, whatever the threat. */
export function answerAttacker(sim: Sim, creature: Creature, fight: Fight, by: Actor): void {
  reconsider(sim, creature, fight, [by]);
  if (fight.threats.size < 2 || stateOf(sim, creature) !== State.combat || targetOf(sim, creature) === by) return;
  if (strikeWhomItCan(sim, creature) || !hasWaited(sim, creature) || !hasWayTo(sim, creature, toTarget(sim, by)))
    return;
  threatOf(sim, fight, by).unreachableUntilTick = 0;
  passOver(sim, creature);
}

/** One that cannot move, nor strike its target, turns on one that it can strike. Returns whether it did. */
export function strikeWhomItCan(sim: Sim, creature: Creature): boolean {
  const fight = sim.fights.get(creature.id);
  if (!fight || stateOf(sim, creature) !== State.combat || !cannotMove(sim, creature)) return false;
  if (!currentThreat(sim, creature, fight) || canStrikeNow(sim, creature, creature.target)) return false;
  const next = strongest(sim, fight, fight.threats.keys(), (_, target) => canStrikeNow(sim, creature, target));
  if (next !== 0) retarget(sim, creature, next);
  return next !== 0;
}

function canStrikeNow(sim: Sim, creature: Creature, target: number): boolean {
  return canStrikeWithin(sim, creature, target, rangeBy(sim, creature, sim.tick));
}

/** A script's choice of target makes no threat. It holds for a time, or the next hit would turn it straight back. */
export function orderAttack(sim: Sim, creature: Creature, actor: Actor): void {
  const fight = fightOf(sim, creature);
  if (sim.tick < fight.tauntedUntilTick) return;
  currentThreat(sim, creature, fight);
  threatOf(sim, fight, actor);
  fight.orderedUntilTick = sim.tick + Math.ceil(ORDER_SECONDS * sim.content.tickRate);
  if (targetOf(sim, creature) !== actor) retarget(sim, creature, toTarget(sim, actor));
}

/** One that was put in a pack while it was on its way home, or as it spawned, goes to the fight. */
export function joinOwnPack(sim: Sim, id: number): void {
  const fight = sim.fights.get(id);
  if (!fight) return;
  const creature = sim.state.creatures.byId(id)!;
  const target = strongest(sim, fight, fight.threats.keys(), () => true);
  if (target !== 0) answerCall(sim, creature, target);
  if (!isFighting(stateOf(sim, creature))) sim.fights.delete(id);
}

/** Its target has died, left or gone out of all reach. */
export function loseTarget(sim: Sim, creature: Creature): void {
  const fight = sim.fights.get(creature.id);
  const lost = targetOf(sim, creature);
  if (fight && lost !== null) sim.fights.dropThreat(fight, lost);
  const next = fight ? strongest(sim, fight, fight.threats.keys(), () => true) : 0;
  if (!fight || next === 0) return startReturn(sim, creature, 'targetLost');
  fight.tauntedUntilTick = fight.orderedUntilTick = 0;
  retarget(sim, creature, next);
}

/** No path leads to its target, so it tries another, if it has one. The time to give up runs on. */
export function passOver(sim: Sim, creature: Creature): void {
  const fight = sim.fights.get(creature.id);
  const current = fight && currentThreat(sim, creature, fight);
  if (!current) return;
  current.unreachableUntilTick = sim.tick + GIVE_UP_SECONDS * sim.content.tickRate;
  const next = strongest(sim, fight, fight.threats.keys(), (threat) => sim.tick >= threat.unreachableUntilTick);
  if (next !== 0) retarget(sim, creature, next);
}

/** As a target, or 0. Of equals, the first on the list wins. */
function strongest(
  sim: Sim,
  fight: Fight,
  actors: Iterable<Actor>,
  test: (threat: Threat, target: number) => boolean,
): number {
  let best = 0;
  let most = -1;
  for (const actor of actors) {
    const threat = fight.threats.get(actor)!;
    if (threat.amount <= most || !isCurrent(sim, actor, threat) || !test(threat, toTarget(sim, actor))) continue;
    best = toTarget(sim, actor);
    most = threat.amount;
  }
  return best;
}
