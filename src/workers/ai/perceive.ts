/** Once a second, a creature that is not fighting looks around: should it go, sleep, wake or attack? */
import { IntentKind, LEAVE_REASONS } from '../../shared/jobs/intents.ts';
import { timeGate } from '../../shared/spawning/gates.ts';
import { Trait } from '../../shared/tables/creatures/codes.ts';
import { isPet } from '../../shared/tables/creatures/hostility.ts';
import { isAtPeace, State } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { linkedPlayerRow } from './others.ts';
import { detect } from './range-detector.ts';

export function perceive(ctx: ThinkContext, slot: number): void {
  const { hot } = ctx.creatures;
  const state = hot.state[slot];
  if (!isAtPeace(state)) return;
  const { sleepDistance } = ctx.content;
  ctx.select(slot);
  if (((hot.traits[slot] & Trait.leaves) !== 0 && leaves(ctx)) || state === State.dormant) return;
  if (sleepDistance !== null && !isPet(ctx.creatures, slot)) {
    const awake = ctx.state.players.anyWithin(ctx.here, sleepDistance);
    if (awake === (state === State.asleep)) ctx.request(awake ? IntentKind.wake : IntentKind.sleep);
    if (!awake) return;
  }
  detect(ctx);
}

/** For a creature that a world rule made. */
function leaves(ctx: ThinkContext): boolean {
  const { content, here, me } = ctx;
  const despawn = content.world[me.worldRule - 1]?.despawn;
  if (despawn && timeGate(despawn, ctx.moment) === null) {
    ctx.request(IntentKind.despawn, LEAVE_REASONS.indexOf('time'));
    return true;
  }
  const { nearPlayers } = content.worldSpawns;
  if (!nearPlayers) return false;
  const { players } = ctx.state;
  const distance = nearPlayers.despawnDistance;
  const capPlayer = linkedPlayerRow(ctx);
  if (capPlayer >= 0 && players.distanceSquared(capPlayer, here) <= distance * distance) return false;
  // Someone else may still be near, and then it counts against their cap instead.
  const nearest = players.nearest(here, distance);
  if (nearest >= 0) ctx.request(IntentKind.changeCapPlayer, nearest);
  else ctx.request(IntentKind.despawn, LEAVE_REASONS.indexOf('far'));
  return nearest < 0;
}
