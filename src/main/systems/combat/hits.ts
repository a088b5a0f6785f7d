/** Damage and healing, whoever deals them. Intake and commit both come through here. */
import { distanceSquared } from '../../../shared/base/geometry.ts';
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import { areAllies } from '../../../shared/tables/creatures/hostility.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import { PATIENT_MARGIN, Tag, templateTags } from '../../../shared/tables/creatures/tags.ts';
import { targetOf, targetPosition, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { creditedFor } from '../creatures/owners.ts';
import { hearsHits, postHit } from '../creatures/pending-hits.ts';
import { isFree, noteStatus, stateOf, templateOf, wake } from '../creatures/states.ts';
import { killPlayer, settleKill } from './death.ts';
import { engage, enterState, fleeIfAfraid, joinFight, retarget } from './engage.ts';
import { currentThreat, fightOf, reconsider, threatOf } from './threat.ts';

export interface Blow {
  by: Actor | null;
  victim: Creature | Player;
  damage: number;
  /** The default is the damage. */
  threat?: number | undefined;
}

/** Every blow takes this path: melee, a spell, or the host's `hit`. The victim must be able to take it. */
export function resolveBlow(sim: Sim, { by, victim, damage, threat }: Blow): void {
  if ('key' in victim) hitPlayer(sim, victim, by, damage);
  else hitCreature(sim, victim, by, damage, threat);
}

function hitCreature(sim: Sim, creature: Creature, by: Actor | null, dealt: number, threat = dealt): void {
  const { id } = creature;
  const damage = Math.min(dealt, creature.health);
  const wasWhole = creature.health === templateOf(sim, creature).health;
  creature.health -= damage;
  noteStatus(sim, creature);
  creature.sinceTick = sim.tick;
  if (by !== null && damage > 0) recordDamage(sim, creature, by, damage);
  sim.log.emit({ type: 'damaged', creature: id, by, damage, health: creature.health });
  if (creature.health === 0) return settleKill(sim, creature, by);
  if (by !== null && by !== id && toTarget(sim, by) !== 0) react(sim, creature, by, threat);
  fleeIfAfraid(sim, creature, false);
  if (wasWhole && damage > 0) wakeHealers(sim, creature);
  if (typeof by === 'string' && sim.pets.get(id) !== by) setPetsOn(sim, by, id);
  if (hearsHits(sim, creature)) {
    postHit(sim, id, { by, damage });
    wake(sim, creature);
  }
}

/** Those that are fighting sleep until an ally is hurt, and then look for a patient each second while one is near. */
function wakeHealers(sim: Sim, creature: Creature): void {
  const { creatures } = sim.state;
  const { nearby } = sim.regions;
  const { state, template, wakeTick } = creatures.hot;
  const { healerRange } = templateTags(sim.content)[template[creature.slot]];
  if (healerRange < 0) return;
  const at = creatures.position(creature.slot);
  const range = healerRange + PATIENT_MARGIN;
  for (let i = nearby.around(at, range, Tag.healer) - 1; i >= 0; i--) {
    const slot = nearby.found[i];
    if (state[slot] !== State.combat || wakeTick[slot] <= sim.tick || !nearby.isWithin(slot, at, range)) continue;
    if (areAllies(templateOf(sim, creature), sim.content.templates[template[slot]])) wake(sim, creatures.at(slot));
  }
}

function recordDamage(sim: Sim, creature: Creature, by: Actor, damage: number): void {
  const credited = creditedFor(sim, by);
  const list = fightOf(sim, creature).damage;
  const serial = (typeof credited === 'string' && sim.roster.byKey.get(credited)?.serial) || 0;
  list.set(credited, { damage: (list.get(credited)?.damage ?? 0) + damage, serial });
}

function react(sim: Sim, creature: Creature, by: Actor, threat: number): void {
  const { whenHit } = templateOf(sim, creature);
  const isOwner = typeof by === 'string' && sim.pets.get(creature.id) === by;
  if (isOwner || (whenHit === 'ignore' && !isFighting(stateOf(sim, creature)))) return;
  const fight = fightOf(sim, creature);
  currentThreat(sim, creature, fight);
  threatOf(sim, fight, by).amount += threat;
  if (isFree(sim, creature)) engage(sim, creature, toTarget(sim, by), whenHit === 'flee');
  else if (whenHit === 'fight') reconsider(sim, creature, fight, [by]);
  else if (whenHit === 'flee') runFrom(sim, creature, by);
}

/** It runs from whoever hit it last, or it might run straight at them. */
function runFrom(sim: Sim, creature: Creature, by: Actor): void {
  fleeIfAfraid(sim, creature, true);
  const isFleeing = stateOf(sim, creature) === State.fleeing;
  if (isFleeing && targetOf(sim, creature) !== by) retarget(sim, creature, toTarget(sim, by));
}

/** A player's idle pets join in against a creature that it hits or is hit by, if that is within their leash. */
function setPetsOn(sim: Sim, owner: string, enemy: number): void {
  const { creatures } = sim.state;
  for (const id of sim.pets.of(owner)) {
    const pet = creatures.byId(id)!;
    const stays = (creatures.hot.traits[pet.slot] & Trait.stays) !== 0;
    if (stays || sim.pets.get(enemy) === owner || toTarget(sim, enemy) === 0) continue;
    const { leash } = templateOf(sim, pet);
    const gap = distanceSquared(creatures.position(pet.slot), targetPosition(sim, enemy));
    if (gap <= leash * leash) joinFight(sim, pet, enemy);
  }
}

function hitPlayer(sim: Sim, player: Player, by: Actor | null, damage: number): void {
  if (player.health !== null) player.health = Math.max(0, player.health - damage);
  if (player.health === 0) killPlayer(sim, player, by);
  else if (typeof by === 'number') setPetsOn(sim, player.key, by);
}

/** After its health has been set, by no blow and no heal. */
export function reactToHealth(sim: Sim, creature: Creature): void {
  fleeIfAfraid(sim, creature, false);
  rally(sim, creature);
  if (creature.health < templateOf(sim, creature).health) wakeHealers(sim, creature);
}

export function healCreature(sim: Sim, creature: Creature, offered: number): void {
  const { health } = templateOf(sim, creature);
  const amount = Math.min(offered, health - creature.health);
  creature.health += amount;
  noteStatus(sim, creature);
  sim.log.emit({ type: 'healed', creature: creature.id, amount, health: creature.health });
  rally(sim, creature);
}

/** One that ran for want of health fights again once it has enough. */
function rally(sim: Sim, creature: Creature): void {
  const { fleeHealth, whenHit } = templateOf(sim, creature);
  if (stateOf(sim, creature) !== State.fleeing || whenHit === 'flee' || creature.health < fleeHealth) return;
  enterState(sim, creature, State.combat);
  const fight = sim.fights.get(creature.id);
  const { target } = creature;
  if (fight) reconsider(sim, creature, fight);
  // Whom it ran from was never announced. A new target has been.
  const kept = creature.target === target ? targetOf(sim, creature) : null;
  if (kept !== null && toTarget(sim, kept) !== 0) sim.log.emit({ type: 'aggro', creature: creature.id, target: kept });
}
