import { prefetched } from '../../../shared/base/prefetch.ts';
import type { Spell } from '../../../shared/content/compiled.ts';
import type { Intent } from '../../../shared/jobs/intents.ts';
import { Change, targetRow } from '../../../shared/tables/creatures/codes.ts';
import { isStunned } from '../../../shared/tables/creatures/control.ts';
import { mayCast } from '../../../shared/tables/creatures/effect-lists.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { immunityIn, isAttackable } from '../../../shared/tables/creatures/states.ts';
import { targetOf, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { applyNamed } from '../../systems/combat/apply-effect.ts';
import { resolveBlow } from '../../systems/combat/hits.ts';
import { landSpell } from '../../systems/combat/spells.ts';
import { reconsider } from '../../systems/combat/threat.ts';
import { stateOf, templateOf, wake } from '../../systems/creatures/states.ts';
import { cancelCast, endCast } from '../../systems/creatures/targets.ts';
import { handle, type Handlers, type Intents } from './intents.ts';

const ATTACKS: Handlers<'attacks'> = { melee, startCast, finishCast, cancelCast };

export function landAttacks(sim: Sim, intents: Intents): void {
  prefetchPlayers(sim, intents.of('attacks'));
  intents.forCreatures('attacks', (creature, intent) => {
    // An earlier blow of this commit may have killed or stunned it.
    const isHeld = sim.effects.size > 0 && isStunned(creature, sim.tick);
    if (isAttackable(stateOf(sim, creature)) && !isHeld) handle(ATTACKS, sim, creature, intent);
  });
}

/** Touching the players under attack together lets their cache misses overlap. */
function prefetchPlayers({ roster }: Sim, attacks: Intent[]): void {
  const { byRow, table } = roster;
  let sum = 0;
  for (let i = 0; i < attacks.length; i++) {
    const row = targetRow(attacks[i].detail);
    const player = row >= 0 ? byRow[row] : undefined;
    if (player) sum ^= table.life[row] ^ player.key.length ^ (player.health ?? 0);
  }
  prefetched(sum);
}

/** Its target, unless something earlier in this commit has killed it or turned the creature on another. */
function victimOf(sim: Sim, creature: Creature, intended = creature.target): Actor | null {
  const actor = creature.target === intended ? targetOf(sim, creature) : null;
  return typeof actor === 'number' && toTarget(sim, actor) === 0 ? null : actor;
}

function melee(sim: Sim, creature: Creature, { detail }: Intent): void {
  const victim = victimOf(sim, creature, detail);
  if (victim === null) return;
  const { attackDamage, attackTicks, attackApplies } = templateOf(sim, creature);
  creature.nextAttackTick = sim.tick + attackTicks;
  const { id, target } = creature;
  const struck = target < 0 ? sim.roster.byRow[targetRow(target)] : sim.state.creatures.byId(target);
  resolveBlow(sim, { by: id, victim: struck!, damage: attackDamage, spell: null, attacker: creature });
  if (attackApplies.length > 0) applyNamed(sim, victim, attackApplies, id);
  // Someone may have come into melee range with enough threat, without hitting it again.
  const fight = sim.fights.get(creature.id);
  if (fight && fight.threats.size > 1) reconsider(sim, creature, fight);
}

function startCast(sim: Sim, creature: Creature, { value: index, detail }: Intent): void {
  const spell = templateOf(sim, creature).spells[index];
  const target = spell.heals ? detail : victimOf(sim, creature, detail);
  // An earlier blow of this commit may have silenced it.
  if (target === null || creature.casting !== 0 || !mayCast(sim.state.creatures, creature.slot)) return;
  creature.casting = index + 1;
  creature.castOn = spell.heals ? detail : 0;
  creature.castEndsTick = sim.tick + spell.castTicks;
  if (spell.castTicks === 0) return finishCast(sim, creature);
  sim.log.emit({
    type: 'castStarted',
    creature: creature.id,
    spell: spell.id,
    target,
    endsTick: creature.castEndsTick,
  });
  sim.state.creatures.markDirty(creature.slot, Change.status);
  wake(sim, creature);
}

/** The cooldown runs from when a spell lands, so one that is cancelled costs none. */
function finishCast(sim: Sim, creature: Creature): void {
  const index = creature.casting - 1;
  if (index < 0) return;
  const spell: Spell = templateOf(sim, creature).spells[index];
  const patient = spell.heals ? sim.state.creatures.byId(creature.castOn) : undefined;
  const victim = spell.heals ? null : victimOf(sim, creature);
  if (victim === null && (!patient || immunityIn(stateOf(sim, patient)))) {
    return spell.castTicks === 0 ? endCast(sim, creature) : cancelCast(sim, creature);
  }
  endCast(sim, creature);
  sim.state.creatures.extras.values[creature.extras + index] = sim.tick + spell.cooldownTicks;
  landSpell(sim, creature, spell, patient?.id ?? victim!);
}
