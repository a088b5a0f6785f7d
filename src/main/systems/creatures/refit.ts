import type { Template } from '../../../shared/content/compiled.ts';
import { Claim } from '../../../shared/tables/creatures/claims.ts';
import { Change, Pending } from '../../../shared/tables/creatures/codes.ts';
import { settleHealth } from '../../../shared/tables/creatures/health.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill, State } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { updatePerception } from './birth.ts';
import { migrateExtras } from './extras.ts';
import { noteFighter } from './pending-hits.ts';
import { abandonTravel, isFree, replan, settle, stateOf, templateOf } from './states.ts';

/** Brings a creature into line with the template that it now has. */
export function refit(sim: Sim, creature: Creature, before: Template): void {
  const template = templateOf(sim, creature);
  migrateExtras(sim, creature, before, template);
  updatePerception(sim, creature);
  const hasNewScript = template.routine !== before.routine || template.customScript !== before.customScript;
  if (hasNewScript) {
    creature.pending = 0;
    sim.hits.delete(creature.id);
  }
  sim.state.creatures.markDirty(creature.slot, Change.template);
  if (stateOf(sim, creature) === State.dead) return;
  settleHealth(sim, creature, before);
  creature.health = creature.health === before.health ? template.health : Math.min(creature.health, template.health);
  if (hasNewScript) {
    creature.routine = template.routine;
    creature.scriptTick = 0;
    if (template.customScript !== null) creature.pending = Pending.spawn;
    abandonTravel(sim, creature);
    updatePerception(sim, creature);
  }
  noteFighter(sim, creature);
  // One that stood still for good may now have somewhere to go.
  if (creature.dueTick === Infinity) creature.dueTick = 0;
  replan(sim, creature);
  if (template.radius !== before.radius) sim.state.creatures.claim(creature.slot, Claim.rest);
  if (isFree(sim, creature) && !isStill(stateOf(sim, creature))) settle(sim, creature);
}
