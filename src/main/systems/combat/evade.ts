/** A fighter that has no way to strike is not worn down. */
import { distanceSquared } from '../../../shared/base/geometry.ts';
import { Line, PLAYER_EYES } from '../../../shared/navigation/navigation.ts';
import { speedFactorOf } from '../../../shared/tables/creatures/control.ts';
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import { leashOf } from '../../../shared/tables/creatures/leash.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import { hasBeenDodged, isStuck, stuckTicks, ticksUntilGivingUp } from '../../../shared/tables/creatures/stuck.ts';
import { targetPosition, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { isFree, stateOf, templateOf } from '../creatures/states.ts';
import { reachTo } from '../creatures/targets.ts';
import { listEnemy } from './enemies.ts';

const line = new Line(0);

export const secondTicks = ({ content }: Sim): number => Math.ceil(content.tickRate);

/** Whether it refuses a blow. A fighter notes who tried, since a search may yet find a way to that one. */
export function evades(sim: Sim, creature: Creature, by: Actor | null): boolean {
  if (by === null || (!isStuck(creature) && !isFree(sim, creature))) return false;
  const { id } = creature;
  const template = templateOf(sim, creature);
  if (!template.evades || by === id || sim.pets.has(id)) return false;
  if (isFree(sim, creature)) {
    const since = sim.fights.get(id)?.unansweredSinceTick ?? 0;
    const isOver = since !== 0 && sim.tick - since > secondTicks(sim);
    return isOver && isUnanswerable(sim, creature, by) && healthOf(sim, creature) < template.health;
  }
  if (stateOf(sim, creature) !== State.combat || !hasWaited(sim, creature)) return false;
  const target = toTarget(sim, by);
  if (target === 0) return true;
  if (hasWayTo(sim, creature, target)) return false;
  listEnemy(sim, sim.fights.open(id), by);
  return true;
}

/** Call before a blow takes health from a creature at peace. */
export function noteWoundAtPeace(sim: Sim, creature: Creature, by: Actor | null): void {
  const { id } = creature;
  forgetHealedWounds(sim, creature);
  const fight = sim.fights.get(id);
  if (fight && healthOf(sim, creature) === templateOf(sim, creature).health) fight.unansweredSinceTick = 0;
  if (by !== null && isUnanswerable(sim, creature, by)) sim.fights.open(id).unansweredSinceTick ||= sim.tick;
}

/** Damage that it has wholly regenerated neither earns nor cuts a reward. Call while it is still at peace. */
export function forgetHealedWounds(sim: Sim, creature: Creature): void {
  const { health } = templateOf(sim, creature);
  const fight = creature.health < health && healthOf(sim, creature) === health && sim.fights.get(creature.id);
  if (!fight) return;
  fight.damage.clear();
  fight.forgotten = null;
}

/** A player who is dead, gone or untargetable starts no fight. */
function isUnanswerable(sim: Sim, creature: Creature, by: Actor): boolean {
  return typeof by === 'string' && templateOf(sim, creature).whenHit === 'fight' && toTarget(sim, by) === 0;
}

/** Whether it has no way to its target, and has had none for over a second in all. */
export function hasWaited(sim: Sim, creature: Creature): boolean {
  return isStuck(creature) && stuckTicks(creature, sim.tick, secondTicks(sim)) > secondTicks(sim);
}

export function cannotMove(sim: Sim, creature: Creature): boolean {
  return templateOf(sim, creature).runStep * speedFactorOf(creature, sim.tick) === 0;
}

/** Whether it sees a target within a range that counts its own radius. */
export function canStrikeWithin(sim: Sim, creature: Creature, target: number, range: number): boolean {
  const { creatures, navigation } = sim.state;
  const other = target > 0 ? templateOf(sim, creatures.byId(target)!) : null;
  const from = creatures.position(creature.slot);
  const to = targetPosition(sim, target);
  const limit = range + (other?.radius ?? 0);
  if (distanceSquared(from, to) > limit * limit) return false;
  return navigation.seeBetween(from, templateOf(sim, creature).eyeHeight, to, other?.eyeHeight ?? PLAYER_EYES);
}

/** The range of its longest attack, among the spells that are ready by this tick. */
export function rangeBy(sim: Sim, creature: Creature, tick: number): number {
  const { spells, ownSpells, reach, radius } = templateOf(sim, creature);
  const { values } = sim.state.creatures.extras;
  let range = reach;
  for (let i = 0; i < ownSpells; i++) {
    if (!spells[i].heals && values[creature.extras + i] <= tick) range = Math.max(range, spells[i].range + radius);
  }
  return range;
}

/** What can be told with no search: it can strike from here before it would give up, or run straight there. */
export function hasWayTo(sim: Sim, creature: Creature, target: number): boolean {
  const template = templateOf(sim, creature);
  const left = Math.max(0, ticksUntilGivingUp(creature, sim.tick, sim.content.tickRate));
  const range = hasBeenDodged(creature) ? template.reach : rangeBy(sim, creature, sim.tick + left);
  if (canStrikeWithin(sim, creature, target, range)) return true;
  const from = sim.state.creatures.position(creature.slot);
  const to = targetPosition(sim, target);
  const reach = reachTo(sim, creature, target);
  const anchor = { x: creature.anchorX, y: creature.anchorY, z: creature.anchorZ };
  const limit = leashOf(creature, template) + reach;
  if (template.runStep === 0 || distanceSquared(anchor, to) > limit * limit) return false;
  Object.assign(line, { fromX: from.x, fromZ: from.z, y: from.y, toX: to.x, toZ: to.z, aimY: to.y });
  if (!sim.state.navigation.trace(line, template.body) || Math.abs(line.y - to.y) > reach) return false;
  // It may have come to a floor under the one that the target stands on.
  return sim.state.navigation.seeBetween({ ...to, y: line.y }, template.eyeHeight, to, target < 0 ? PLAYER_EYES : 0.5);
}
