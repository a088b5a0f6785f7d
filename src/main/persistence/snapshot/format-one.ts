/** Format 1 kept a position and a step for each creature, where there is now a leg. */
import { Leg } from '../../../shared/motion/leg.ts';
import { hasRoute } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill } from '../../../shared/tables/creatures/states.ts';
import type { Columns } from '../../files/snapshot-parts.ts';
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
  if (hasRoute(creature.travel) && !isStill(stateOf(sim, creature))) resume(sim, creature);
}
