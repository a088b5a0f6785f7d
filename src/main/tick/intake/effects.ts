import { secondsToTicks } from '../../../shared/base/time.ts';
import { CONTROL, controlEffect, isHarmful } from '../../../shared/content/effects.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { applyEffect, refusalFor } from '../../systems/combat/apply-effect.ts';
import { endEffects } from '../../systems/combat/end-effects.ts';
import { effectsOf } from '../../systems/creatures/effect-lists.ts';
import { noteAttack, wasKnown } from './by.ts';
import { find } from './creatures.ts';

export function effect(sim: Sim, { creature, player, effect: name, by, remove }: InputOf<'effect'>): Refusal {
  const bearer = player === undefined ? find(sim, creature!) : sim.roster.byKey.get(player);
  if (!bearer) return 'unknown';
  const compiled = sim.content.effects.get(name);
  if (remove) {
    // One that a reload has dropped may still be running.
    if (!compiled && name !== CONTROL && !effectsOf(sim, bearer).some((each) => each.effect.name === name))
      return 'unknown';
    return endEffects(sim, bearer, (each) => each.effect.name === name, 'removed');
  }
  if (!compiled || !wasKnown(sim, by)) return 'unknown';
  const refusal = applyEffect(sim, bearer, compiled, by ?? null);
  if (!refusal && isHarmful(compiled)) noteAttack(sim, by);
  return refusal;
}

export function control(sim: Sim, { creature: reference, durationMs, speedFactor }: InputOf<'control'>): Refusal {
  const creature = find(sim, reference);
  if (!creature) return 'unknown';
  if (speedFactor === 1) {
    const shield = refusalFor(sim, creature, false);
    return shield ?? endEffects(sim, creature, (each) => each.effect.name === CONTROL && !each.effect.stun, 'removed');
  }
  const ticks = secondsToTicks(durationMs / 1000, sim.content.tickRate);
  return applyEffect(sim, creature, controlEffect(ticks, speedFactor === undefined, speedFactor ?? 1), null);
}
