/** Giving a living creature another template or another place. */
import { type Located, toPosition } from '../../../shared/base/geometry.ts';
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import { slackenLeash } from '../../../shared/tables/creatures/leash.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { park, unpark } from './parking.ts';
import { refit } from './refit.ts';
import { noteStatus, relocate, stateOf, templateOf } from './states.ts';
import { cancelCast } from './targets.ts';

/** It keeps its share of full health, its fight, its effects, and the cooldowns and memory that both templates have. */
export function become(sim: Sim, creature: Creature, template: number): void {
  const { hot } = sim.state.creatures;
  if (hot.template[creature.slot] === template) return;
  const before = templateOf(sim, creature);
  const health = healthOf(sim, creature);
  cancelCast(sim, creature);
  hot.template[creature.slot] = template;
  refit(sim, creature, before);
  setHealth(sim, creature, Math.max(1, Math.round((health / before.health) * templateOf(sim, creature).health)));
}

export function setHealth(sim: Sim, creature: Creature, health: number): void {
  creature.health = Math.min(health, templateOf(sim, creature).health);
  // What it regains, on the way home or at peace, is counted from then.
  if (!isFighting(stateOf(sim, creature))) creature.sinceTick = sim.tick;
  noteStatus(sim, creature);
}

/** `to` must have room for it. The cursor is stale afterwards. */
export function teleport(sim: Sim, creature: Creature, to: Located): void {
  if (stateOf(sim, creature) === State.parked) unpark(sim, creature);
  // It was not led there, so that does not reset it.
  slackenLeash(creature);
  relocate(sim, creature, to);
}

/** A body that has outgrown its place moves to the nearest with room. The cursor is stale afterwards. */
export function makeRoom(sim: Sim, creature: Creature): void {
  if ((sim.state.creatures.hot.traits[creature.slot] & Trait.away) !== 0) return;
  const at = sim.state.creatures.position(creature.slot);
  const { navigation } = sim.state;
  const place = navigation.chunkOf(at) !== 0 && navigation.nearestStandingPlace(at, templateOf(sim, creature).body);
  if (!place) return park(sim, creature);
  const isThere = place.x === at.x && place.y === at.y && place.z === at.z;
  if (!isThere || stateOf(sim, creature) === State.parked) teleport(sim, creature, place);
}

export function announceChange(sim: Sim, id: number): void {
  const creature = sim.state.creatures.byId(id)!;
  sim.log.emit({
    type: 'changed',
    creature: id,
    template: templateOf(sim, creature).name,
    at: toPosition(sim.state.creatures.position(creature.slot)),
    health: healthOf(sim, creature),
    owner: sim.pets.get(id) ?? null,
  });
}
