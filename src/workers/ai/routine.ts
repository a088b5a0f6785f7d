import { Script } from '../../shared/content/built-in-scripts.ts';
import { isPet } from '../../shared/tables/creatures/hostility.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { follow } from './follow.ts';
import { idle, standStill } from './idle.ts';
import { patrol } from './patrol.ts';

/** What a creature does when it is not fighting. */
export function runRoutine(ctx: ThinkContext): void {
  const { me } = ctx;
  if (isPet(ctx.creatures, me.slot)) follow(ctx);
  else if (me.routine === Script.patrol && me.waypoint !== 0) patrol(ctx);
  else if (me.routine !== Script.idle && me.routine !== Script.patrol) standStill(ctx);
  else if (!follow(ctx)) idle(ctx);
}
