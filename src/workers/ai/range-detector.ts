/** Takes the nearest enemy that is in range and in sight. */
import { distanceSquared } from '../../shared/base/geometry.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { playerTarget } from '../../shared/tables/creatures/codes.ts';
import { isStunned } from '../../shared/tables/creatures/control.ts';
import { isHostileTo, playerRangeOf, rangeAgainstGroups } from '../../shared/tables/creatures/hostility.ts';
import { isAttackable } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { considerCreature, considerPlayer } from './others.ts';

const best = { target: 0.5, distanceSquared: 0.5 };

/** Those whom its script's `onNotice` has turned down in this look. */
const declined = new Set<number>();

export function detect(ctx: ThinkContext): void {
  const { me, template } = ctx;
  const hasGroups = ctx.state.players.grouped.count[0] > 0;
  const playerRange = Math.max(playerRangeOf(ctx, me), hasGroups ? template.creatureRange : 0);
  if (declined.size > 0) declined.clear();
  for (;;) {
    best.target = 0;
    best.distanceSquared = Infinity;
    if (playerRange > 0) lookForPlayers(ctx, playerRange, hasGroups);
    if (template.creatureRange > 0) lookForCreatures(ctx);
    const { target } = best;
    if (target === 0 || isStunned(me, ctx.tick)) return;
    const answer = template.customScript === null || ctx.askScript(ctx, target);
    if (answer) ctx.request(IntentKind.aggro, target);
    if (answer !== false) return;
    declined.add(target);
  }
}

function lookForPlayers(ctx: ThinkContext, range: number, hasGroups: boolean): void {
  const { here } = ctx;
  const { grid, table } = ctx.state.players;
  const count = grid.collect(Math.floor(here.x) | 0, Math.floor(here.z) | 0, Math.ceil(range) | 0);
  let nearest = -1;
  let limit = range * range;
  for (let i = 0; i < count; i++) {
    const row = grid.found[i];
    const dx = table.x[row] - here.x;
    const dy = table.y[row] - here.y;
    const dz = table.z[row] - here.z;
    const distance = dx * dx + dy * dy + dz * dz;
    if (distance > limit || table.life[row] === 0) continue;
    if (distance === limit && nearest >= 0 && table.rank[nearest] < table.rank[row]) continue;
    if (declined.size > 0 && declined.has(playerTarget(row))) continue;
    if (hasGroups) {
      const own = rangeAgainstGroups(ctx, ctx.me, ctx.state.players.groupsOf(row));
      if (own === 0 || distance > own * own) continue;
    }
    considerPlayer(ctx, row);
    if (!ctx.seesOtherFrom(here)) continue;
    nearest = row;
    limit = distance;
  }
  if (nearest < 0) return;
  best.target = playerTarget(nearest);
  best.distanceSquared = limit;
}

/** A player wins a tie, and then the lower id. */
function lookForCreatures(ctx: ThinkContext): void {
  const { me, peer, here, nearby, template } = ctx;
  const { motion, hot } = ctx.creatures;
  const count = nearby.collect(here, template.creatureRange, ctx.tags[hot.template[me.slot]].hostile);
  for (let i = 0; i < count; i++) {
    const slot = nearby.found[i];
    const distance = distanceSquared(motion.positionAt(slot, ctx.other), here);
    if (slot === me.slot || distance > best.distanceSquared || !isAttackable(hot.state[slot])) continue;
    if (!isHostileTo(ctx, me, peer.select(slot)) || (distance === best.distanceSquared && best.target < peer.id))
      continue;
    if (declined.size > 0 && declined.has(peer.id)) continue;
    considerCreature(ctx, slot);
    if (!ctx.seesOtherFrom(here)) continue;
    best.target = peer.id;
    best.distanceSquared = distance;
  }
}
