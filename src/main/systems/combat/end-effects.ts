/** Ending effects on one who goes on living, and perhaps fighting. */
import { isFeared } from '../../../shared/tables/creatures/effect-lists.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import { liveTargetOf } from '../../state/actors.ts';
import type { RunningEffect } from '../../state/effects.ts';
import type { EffectEndReason } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { type Bearer, dropEffects, effectsOf } from '../creatures/effect-lists.ts';
import { stateOf, templateOf } from '../creatures/states.ts';
import { enterState } from './engage.ts';
import { reconsider } from './threat.ts';

export function endEffects(
  sim: Sim,
  bearer: Bearer,
  test: (running: RunningEffect) => boolean,
  reason: EffectEndReason,
): void {
  const ended = dropEffects(sim, bearer, test, reason);
  if (!('key' in bearer) && ended.some(({ effect }) => effect.fear)) rally(sim, bearer);
}

/** An effect's own pulse does not break it. */
export function breakEffects(sim: Sim, bearer: Bearer, pulsing: string | undefined): void {
  if (effectsOf(sim, bearer).length === 0) return;
  endEffects(sim, bearer, ({ effect }) => effect.breaksOnDamage && effect.name !== pulsing, 'damage');
}

/** One that flees turns to fight, if it has no more reason to run. */
export function rally(sim: Sim, creature: Creature): void {
  const { fleeHealth, whenHit } = templateOf(sim, creature);
  if (stateOf(sim, creature) !== State.fleeing || whenHit === 'flee' || creature.health < fleeHealth) return;
  if (isFeared(sim.state.creatures, creature.slot)) return;
  enterState(sim, creature, State.combat);
  const fight = sim.fights.get(creature.id);
  const { target } = creature;
  if (fight) reconsider(sim, creature, fight);
  // Whom it ran from was never announced. A new target has been.
  const kept = creature.target === target ? liveTargetOf(sim, creature) : null;
  if (kept !== null) sim.log.emit({ type: 'aggro', creature: creature.id, target: kept });
}
