/** What a spell does when it lands, and to whom. */
import type { Located } from '../../../shared/base/geometry.ts';
import { byCodeUnit } from '../../../shared/base/order.ts';
import type { Spell } from '../../../shared/content/compiled.ts';
import { areAllies, isHostileTo, isHostileToPlayer, isPet } from '../../../shared/tables/creatures/hostility.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isCurrent, targetOf, targetPosition, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { startArea } from '../creatures/areas.ts';
import { findBearer } from '../creatures/effect-lists.ts';
import { templateOf } from '../creatures/states.ts';
import { applyNamed } from './apply-effect.ts';
import { healCreature, resolveBlow } from './hits.ts';

/** `aim` must be able to be a target. It is reached first. */
export function landSpell(sim: Sim, caster: Creature, spell: Spell, aim: Actor): void {
  const { id } = caster;
  if (spell.radius === 0) return reach(sim, id, spell, aim);
  const at = targetPosition(sim, toTarget(sim, aim));
  const others = withinSpell(sim, caster, spell, at).filter((actor) => actor !== aim);
  if (spell.lingerTicks > 0) startArea(sim, id, spell, at);
  for (const actor of [aim, ...others]) reach(sim, id, spell, actor);
}

export function reach(sim: Sim, caster: number, spell: Spell, actor: Actor): void {
  // An earlier blow of the same spell may have ended it.
  if (toTarget(sim, actor) === 0) return;
  const victim = findBearer(sim, actor)!;
  const attacker = toTarget(sim, caster) === 0 ? undefined : sim.state.creatures.byId(caster);
  if (spell.heals) healCreature(sim, victim as Creature, spell.amount);
  else if (spell.hasAmount) resolveBlow(sim, { by: caster, victim, damage: spell.amount, spell: spell.id, attacker });
  applyNamed(sim, actor, spell.applies, caster);
}

/** Its enemies or, for a heal, its allies: creatures by id, and then players by key. */
export function withinSpell(sim: Sim, caster: Creature, { heals, radius }: Spell, at: Located): Actor[] {
  const { creatures, players } = sim.state;
  const test = heals ? isAlly : isEnemy;
  const ids = sim.regions.idsNear(at, radius).filter((id) => test(sim, caster, creatures.byId(id)!));
  if (heals) return ids;
  const keys: string[] = [];
  for (let i = players.grid.collect(Math.floor(at.x), Math.floor(at.z), Math.ceil(radius)) - 1; i >= 0; i--) {
    const player = sim.roster.byRow[players.grid.found[i]]!;
    if (players.distanceSquared(player.row, at) <= radius * radius && isEnemyPlayer(sim, caster, player))
      keys.push(player.key);
  }
  return [...ids, ...keys.sort(byCodeUnit)];
}

function isAlly(sim: Sim, caster: Creature, other: Creature): boolean {
  const isSameSide = sim.pets.get(caster.id) === sim.pets.get(other.id) && !isEngagedWith(sim, caster, other.id);
  return isSameSide && areAllies(templateOf(sim, caster), templateOf(sim, other));
}

function isEngagedWith(sim: Sim, creature: Creature, actor: Actor): boolean {
  const threat = sim.fights.get(creature.id)?.threats.get(actor);
  return targetOf(sim, creature) === actor || (threat !== undefined && isCurrent(sim, actor, threat));
}

function isEnemyPlayer(sim: Sim, caster: Creature, { key, groups }: Player): boolean {
  if (isEngagedWith(sim, caster, key)) return true;
  return !isPet(sim.state.creatures, caster.slot) && isHostileToPlayer(templateOf(sim, caster), groups);
}

function isEnemy(sim: Sim, caster: Creature, other: Creature): boolean {
  if (other.id === caster.id) return false;
  if (isEngagedWith(sim, caster, other.id) || isEngagedWith(sim, other, caster.id)) return true;
  const owner = sim.pets.get(caster.id);
  if (owner !== undefined && isEngagedWith(sim, other, owner)) return true;
  const othersOwner = sim.roster.byKey.get(sim.pets.get(other.id) ?? '');
  if (othersOwner && isEnemyPlayer(sim, caster, othersOwner)) return true;
  return isHostileTo({ creatures: sim.state.creatures, content: sim.content }, caster, other);
}
