/** When a creature leaves a fight. */
import { IntentKind, RETURN_REASONS } from '../../shared/jobs/intents.ts';
import { isFeared } from '../../shared/tables/creatures/effect-lists.ts';
import { leashOf, slackenLeash, tightenLeash } from '../../shared/tables/creatures/leash.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { abandonTravel } from '../motion/legs.ts';
import { considerTarget } from './others.ts';

/** A target this much further off than the leash is long has gone. */
const LOST_BEYOND = 256;

/** Puts the target in `ctx.other`, or else stops and asks commit to end the fight. */
export function staysInFight(ctx: ThinkContext): boolean {
  const { me, here, template, creatures } = ctx;
  const dx = here.x - me.anchorX;
  const dy = here.y - me.anchorY;
  const dz = here.z - me.anchorZ;
  const square = dx * dx + dy * dy + dz * dz;
  const isDriven = ctx.isCarried || creatures.hot.state[me.slot] === State.fleeing || isFeared(creatures, me.slot);
  if (isDriven) slackenLeash(me);
  else if (me.leashSlack !== 0) tightenLeash(me, template, Math.sqrt(square));
  const leash = leashOf(me, template);
  if (square > leash * leash) giveUp(ctx, 'leash');
  else if (considerTarget(ctx) && ctx.isWithin(template.leash + LOST_BEYOND)) return true;
  else {
    abandonTravel(ctx);
    ctx.request(IntentKind.loseTarget);
  }
  return false;
}

export function giveUp(ctx: ThinkContext, reason: (typeof RETURN_REASONS)[number]): void {
  abandonTravel(ctx);
  ctx.request(IntentKind.return, RETURN_REASONS.indexOf(reason));
}
