/** Whom an attacker queues behind. */
import { isStunned, speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { isFeared } from '../../shared/tables/creatures/effect-lists.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';

const MOST_RIVALS = 16;

/**
 * Whether `ctx.place` is held by another attacker of its target that `counts`. One that is stunned or flees is a
 * bystander, or the target could kill the queue behind it at no risk.
 */
export function isHeldByFellow(ctx: ThinkContext, counts?: (ctx: ThinkContext) => boolean): boolean {
  const { place, creatures, peer, me, tick } = ctx;
  for (let i = place.findRivals(MOST_RIVALS, false) - 1; i >= 0; i--) {
    const { slot, target, targetLife } = peer.select(creatures.claims.found[i]);
    if (target !== me.target || targetLife !== me.targetLife || creatures.hot.state[slot] !== State.combat) continue;
    if (!isStunned(peer, tick) && !isFeared(creatures, slot) && (counts === undefined || counts(ctx))) return true;
  }
  return false;
}

/** Whether `ctx.peer`, which is out of reach, will move up in its turn. */
export function movesUp({ peer, creatures, content, tick }: ThinkContext): boolean {
  const { runStep, keepDistance } = content.templates[creatures.hot.template[peer.slot]];
  return keepDistance === 0 && runStep * speedFactorOf(peer, tick) > 0;
}

/** One of another template may stand there because it cannot get any further. */
export const isOwnKindMovingUp = (ctx: ThinkContext): boolean =>
  ctx.creatures.hot.template[ctx.peer.slot] === ctx.creatures.hot.template[ctx.me.slot] && movesUp(ctx);
