/** Damage and healing, whoever deals them. Intake and commit both come through here. */
import { distanceSquared } from '../../../shared/base/geometry.ts';
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import { targetOf, targetPosition, toTarget } from '../../state/actors.ts';
import type { Actor, EventOf } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { actorOf } from '../creatures/effect-lists.ts';
import { creditedFor } from '../creatures/owners.ts';
import { hearsHits, postCall, postHit } from '../creatures/pending-hits.ts';
import { isFree, noteStatus, stateOf, templateOf, wake, wakeHealers } from '../creatures/states.ts';
import { type Blow, weighBlow } from './damage.ts';
import { killPlayer, settleKill } from './death.ts';
import { breakEffects, rally } from './end-effects.ts';
import { forgetTheGone } from './enemies.ts';
import { engage, fleeIfAfraid, joinFight, retarget, rouse } from './engage.ts';
import { evades, noteWoundAtPeace } from './evade.ts';
import { matesOf } from './packs.ts';
import { answerAttacker, currentThreat, fightOf, threatOf } from './threat.ts';

/** Every blow takes this path: melee, a spell, a pulse, or the host's `hit`. The victim must be able to take it. */
export function resolveBlow(sim: Sim, blow: Blow): void {
  const { by, victim, spell, effect } = blow;
  const isPlayer = 'key' in victim;
  const answer = !isPlayer && !blow.isExact && evades(sim, victim, by) ? 0 : weighBlow(sim, blow);
  const isPlain = typeof answer === 'number';
  const damage = isPlain ? answer : answer.amount;
  const tag = isPlain ? undefined : answer.tag;
  // No `damaged` follows for a player, so this is how the host learns of an amount that it could not know.
  if (spell !== undefined || (isPlayer && (effect !== undefined || sim.options.damage || damage !== blow.damage))) {
    const creature = typeof by === 'number' ? by : 0;
    const target = actorOf(victim);
    const { tick, log } = sim;
    addBlow(sim, { tick, seq: log.seq, type: 'attack', creature, target, damage, spell: spell ?? null }, tag, effect);
  }
  if (blow.attacker) postCall(sim, blow.attacker, 'onAttack', { target: actorOf(victim), damage, spell });
  if (isPlayer) hitPlayer(sim, victim, blow, damage);
  else hitCreature(sim, victim, blow, damage, (isPlain ? undefined : answer.threat) ?? blow.threat ?? damage, tag);
}

function addBlow(sim: Sim, event: EventOf<'attack' | 'damaged'>, tag?: string, effect?: string): void {
  if (tag !== undefined) event.tag = tag;
  if (effect !== undefined) event.effect = effect;
  sim.log.add(event);
}

function hitCreature(sim: Sim, creature: Creature, blow: Blow, dealt: number, threat: number, tag?: string): void {
  const { id } = creature;
  const { by, effect } = blow;
  const before = healthOf(sim, creature);
  const damage = Math.min(dealt, before);
  const wasWhole = before === templateOf(sim, creature).health;
  const wasFree = isFree(sim, creature);
  if (damage > 0 && wasFree) noteWoundAtPeace(sim, creature, by);
  if (damage > 0) creature.health = before - damage;
  // Only damage puts off its regeneration.
  if (damage > 0 || !wasFree) creature.sinceTick = sim.tick;
  noteStatus(sim, creature);
  if (by !== null && damage > 0) recordDamage(sim, creature, by, damage);
  const health = before - damage;
  addBlow(sim, { tick: sim.tick, seq: sim.log.seq, type: 'damaged', creature: id, by, damage, health }, tag, effect);
  if (health === 0) return slay(sim, creature, by);
  if (damage > 0) breakEffects(sim, creature, effect);
  provoke(sim, creature, by, threat);
  fleeIfAfraid(sim, creature, false);
  if (wasWhole && damage > 0) wakeHealers(sim, creature);
  if (typeof by === 'string' && sim.pets.get(id) !== by) setPetsOn(sim, by, id);
  if (hearsHits(sim, creature)) {
    postHit(sim, id, { by, damage });
    wake(sim, creature);
  }
}

/** Its pack turns on the killer, even if that was the first blow. */
function slay(sim: Sim, creature: Creature, by: Actor | null): void {
  const target = by === null || by === creature.id ? 0 : toTarget(sim, by);
  if (target === 0) return settleKill(sim, creature, by);
  const { whenHit } = templateOf(sim, creature);
  const fight = sim.fights.get(creature.id);
  if (fight?.pack) threatOf(sim, fight, by!);
  const isFirst = isFree(sim, creature) && whenHit !== 'ignore';
  const mates = isFirst ? matesOf(sim, creature, target, whenHit === 'fight', true) : null;
  settleKill(sim, creature, by);
  if (mates) rouse(sim, mates, target);
}

function recordDamage(sim: Sim, creature: Creature, by: Actor, damage: number): void {
  const credited = creditedFor(sim, by);
  const fight = fightOf(sim, creature);
  const list = fight.damage;
  forgetTheGone(sim, fight);
  const serial = (typeof credited === 'string' && sim.roster.byKey.get(credited)?.serial) || 0;
  list.set(credited, { damage: (list.get(credited)?.damage ?? 0) + damage, serial });
}

/** What a creature does about an attack, whether or not that hurt it. */
export function provoke(sim: Sim, creature: Creature, by: Actor | null, threat: number): void {
  if (by === null || by === creature.id || toTarget(sim, by) === 0) return;
  const { whenHit } = templateOf(sim, creature);
  const isOwner = typeof by === 'string' && sim.pets.get(creature.id) === by;
  if (isOwner || (whenHit === 'ignore' && !isFighting(stateOf(sim, creature)))) return;
  const fight = fightOf(sim, creature);
  currentThreat(sim, creature, fight);
  threatOf(sim, fight, by).amount += threat;
  if (isFree(sim, creature)) engage(sim, creature, toTarget(sim, by), whenHit === 'flee');
  else if (whenHit === 'fight') answerAttacker(sim, creature, fight, by);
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

function hitPlayer(sim: Sim, player: Player, { by, effect }: Blow, damage: number): void {
  if (player.health !== null) player.health = Math.max(0, player.health - damage);
  if (player.health === 0) return killPlayer(sim, player, by);
  if (damage > 0) breakEffects(sim, player, effect);
  if (typeof by === 'number') setPetsOn(sim, player.key, by);
}

/** After its health has been set, by no blow and no heal. */
export function reactToHealth(sim: Sim, creature: Creature): void {
  fleeIfAfraid(sim, creature, false);
  rally(sim, creature);
  if (creature.health < templateOf(sim, creature).health) wakeHealers(sim, creature);
}

export function healCreature(sim: Sim, creature: Creature, offered: number): void {
  const { health } = templateOf(sim, creature);
  const before = healthOf(sim, creature);
  const amount = Math.min(offered, health - before);
  creature.health += amount;
  noteStatus(sim, creature);
  sim.log.emit({ type: 'healed', creature: creature.id, amount, health: before + amount });
  rally(sim, creature);
}
