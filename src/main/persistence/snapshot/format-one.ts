/** Format 1 kept a position and a step for each creature, where there is now a leg. */
import { secondsToTicks } from '../../../shared/base/time.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { type Body, LAVA, PLAYER_BODY } from '../../../shared/navigation/navigation.ts';
import { controlEffect } from '../../../shared/content/effects.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import { Claim, PENDING } from '../../../shared/tables/creatures/claims.ts';
import { hasRoute } from '../../../shared/tables/creatures/codes.ts';
import { setSpeed } from '../../../shared/tables/creatures/control.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill, State } from '../../../shared/tables/creatures/states.ts';
import type { Options } from '../../content/schema/options.ts';
import type { Columns } from '../../files/snapshot-parts.ts';
import type { RunningEffect } from '../../state/effects.ts';
import type { Sim } from '../../state/sim.ts';
import { resume, stateOf } from '../../systems/creatures/states.ts';

/** What the fields of a record that have been renamed are called now. */
export const FORMAT_ONE_FIELDS: Record<string, string | undefined> = { legTick: 'dueTick' };

/** Each stands where it was. */
export function formatOneLegs(sim: Sim, { x, y, z, yaw }: Columns): (i: number) => Leg {
  const leg = new Leg();
  return (i) => {
    leg.stand({ x: x[i], y: y[i], z: z[i] }, sim.tick - 1);
    leg.yaw = yaw[i];
    return leg;
  };
}

/** One that was walking still has its route, and starts a leg along it on the next tick. */
export function resumeFormatOne(sim: Sim, creature: Creature): void {
  creature.wayY = Infinity;
  sim.state.creatures.hot.claim[creature.slot] = Claim.rest | PENDING;
  if (hasRoute(creature.travel) && !isStill(stateOf(sim, creature))) resume(sim, creature);
  const { stunnedUntilTick, slowedUntilTick, speedFactor } = creature;
  const control = (endTick: number, stun: boolean, factor: number): RunningEffect[] => {
    const effect = controlEffect(endTick - sim.tick, stun, factor);
    return endTick > sim.tick && (stun || factor !== 1)
      ? [{ effect, appliers: [null], startTick: sim.tick, endTick }]
      : [];
  };
  // Its stun and its slow were only fields of its record.
  const effects = [...control(stunnedUntilTick, true, 1), ...control(slowedUntilTick, false, speedFactor)];
  if (effects.length > 0 && stateOf(sim, creature) !== State.dead) sim.effects.set(creature.id, effects);
  if (slowedUntilTick <= sim.tick) setSpeed(creature, 1, 0);
}

/**
 * Gives a template the fields that format 1 lacks. They come from today's template of that name, if there is one, so
 * that a template which has not changed compares equal, and its creatures go on undisturbed.
 */
export function upgradeTemplate(saved: Template, today: Template | undefined, options: Options): Template {
  if (Object.hasOwn(saved, 'immuneTo')) return saved;
  const { evades, regenPerSecond, tickRate } = options;
  const plain = { attackApplies: [], immuneTo: [], keepDistance: 0, stats: {}, friendlyTo: [], evades, regenPerSecond };
  const attacksPlayers = saved.playerRange > 0 || saved.hostileTo.length === 0;
  const spell = { applies: [], hasAmount: true, radius: 0, lingerTicks: 0, everyTicks: secondsToTicks(1, tickRate) };
  const spells = saved.spells.map((old) => ({ ...old, ...spell }));
  return { ...(today ?? { ...plain, attacksPlayers }), ...saved, spells, ...upgradeBody(saved.body, today) };
}

/** Format 1 had only walkers, one block wide, and rounded their heights to whole blocks. */
function upgradeBody(saved: Body, today: Template | undefined): Pick<Template, 'body' | 'avoids' | 'flyHeight'> {
  const { height, stepHeight, dropHeight } = today?.body.isPlain ? today.body : saved;
  const isSame =
    Math.ceil(height) === saved.height &&
    Math.floor(stepHeight) === saved.stepHeight &&
    Math.floor(dropHeight) === saved.dropHeight;
  const body = { ...PLAYER_BODY, ...saved, ...(isSame && { height, stepHeight, dropHeight }) };
  return { body, avoids: [LAVA.name], flyHeight: null };
}
