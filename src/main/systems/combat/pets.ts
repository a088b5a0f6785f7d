/** A pet is with its owner, unless it has been told to stay. */
import { distanceSquared } from '../../../shared/base/geometry.ts';
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { updatePerception } from '../creatures/birth.ts';
import { announceChange, teleport } from '../creatures/change.ts';
import { adopt, linkPlayer } from '../creatures/owners.ts';
import { park } from '../creatures/parking.ts';
import { abandonTravel, isFree, settle, stateOf, templateOf } from '../creatures/states.ts';
import { disengage } from './engage.ts';

type Stance = 'assist' | 'passive' | 'stay';

const STANCES: Record<Stance, number> = { assist: 0, passive: Trait.passive, stay: Trait.stays };
/** It is brought to an owner who is further off than its leash, taken as no less and no more than these. */
const MIN_RECALL = 16;
const MAX_RECALL = 64;
/** One that is this near to where it would be put stays where it is. */
const NEAR_ENOUGH = 4;

/** Call once in a tick, after players' courses. It looks at an owner once a second, and when one leaves its course. */
export function tendAllPets(sim: Sim): void {
  if (sim.pets.size === 0) return;
  const { roster, tick, content } = sim;
  const { hasTurned } = sim.state.players.turns;
  const isPoll = tick % content.pollTicks === 0;
  const ids: number[] = [];
  for (let row = 0; row < roster.rowCount; row++) {
    const player = (isPoll || hasTurned[row + 1] === 1) && roster.byRow[row];
    if (player) for (const id of sim.pets.of(player.key)) ids.push(id);
  }
  for (const id of ids.sort((a, b) => a - b)) tendPet(sim, id);
}

export function tendPetsOf(sim: Sim, key: string): void {
  for (const id of sim.pets.of(key)) tendPet(sim, id);
}

/** Brings it to its owner, or takes it out of the world. Every cursor is stale afterwards. */
export function tendPet(sim: Sim, id: number, hasNoWay = false): void {
  const { creatures, navigation } = sim.state;
  const pet = creatures.byId(id)!;
  const { traits } = creatures.hot;
  if ((traits[pet.slot] & (Trait.pet | Trait.stays | Trait.away)) === (Trait.pet | Trait.stays)) return;
  const owner = sim.roster.byKey.get(sim.pets.get(id)!);
  const ownerAt = owner && sim.roster.position(owner);
  const { leash, body } = templateOf(sim, pet);
  const at = creatures.position(pet.slot);
  const isParked = stateOf(sim, pet) === State.parked;
  const range = hasNoWay ? 0 : Math.min(MAX_RECALL, Math.max(MIN_RECALL, leash));
  if (ownerAt && !isParked && distanceSquared(at, ownerAt) <= range * range) return;
  const place = ownerAt && navigation.chunkOf(ownerAt) !== 0 && navigation.nearestStandingPlace(ownerAt, body);
  if (place && !isParked && distanceSquared(at, place) <= NEAR_ENOUGH * NEAR_ENOUGH) return;
  disengage(sim, pet);
  abandonTravel(sim, pet);
  if (!place) {
    traits[pet.slot] |= Trait.away;
    sim.summoners.dismiss(id);
    return park(sim, pet);
  }
  traits[pet.slot] &= ~Trait.away;
  [pet.homeX, pet.homeY, pet.homeZ] = [place.x, place.y, place.z];
  teleport(sim, pet, place);
  announceChange(sim, id);
}

/** It keeps its source, and leaves its fight, its flock, its route and whatever would have removed it. */
export function setOwner(sim: Sim, creature: Creature, owner: Player | null): void {
  const { id, slot } = creature;
  const { creatures } = sim.state;
  if (sim.pets.get(id) === owner?.key) return;
  disengage(sim, creature);
  abandonTravel(sim, creature);
  linkPlayer(sim, creature, undefined);
  sim.flocks.leave(creature);
  for (const table of [sim.pets, sim.summoners, sim.idleLimits, sim.fights]) table.delete(id);
  creature.worldRule = creature.waypoint = 0;
  creatures.hot.traits[slot] &= ~(Trait.leaves | Trait.pet | Trait.passive | Trait.stays | Trait.away);
  if (owner) adopt(sim, creature, owner);
  else makeHomeHere(sim, creature);
  updatePerception(sim, creature);
  if (isFree(sim, creature)) settle(sim, creature);
  const attackers = [...sim.attackers.of(id)].sort((a, b) => a - b);
  for (const other of attackers) if (owner && sim.pets.get(other) === owner.key) disengage(sim, creatures.byId(other)!);
}

export function stanceOf({ state }: Sim, { slot }: Creature): Stance {
  const traits = state.creatures.hot.traits[slot];
  return (traits & Trait.stays) !== 0 ? 'stay' : (traits & Trait.passive) !== 0 ? 'passive' : 'assist';
}

export function setStance(sim: Sim, pet: Creature, stance: Stance): void {
  const { traits } = sim.state.creatures.hot;
  traits[pet.slot] = (traits[pet.slot] & ~(Trait.passive | Trait.stays)) | STANCES[stance];
  if (stance !== 'assist') disengage(sim, pet);
  if (stance === 'stay') makeHomeHere(sim, pet);
  if (!isFree(sim, pet)) return;
  abandonTravel(sim, pet);
  settle(sim, pet);
}

function makeHomeHere(sim: Sim, creature: Creature): void {
  const { x, y, z } = sim.state.creatures.position(creature.slot);
  [creature.homeX, creature.homeY, creature.homeZ] = [x, y, z];
}
