/** Puts a player or a creature in `ctx.other`. */
import { Leg } from '../../shared/motion/leg.ts';
import { PLAYER_EYES } from '../../shared/navigation/navigation.ts';
import { targetRow } from '../../shared/tables/creatures/codes.ts';
import { isAttackable } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';

const leg = new Leg();

export function considerPlayer({ other, state, tick }: ThinkContext, row: number): void {
  const { x, y, z, attackerCount, movingUntilTick, courseTick, velocityX, velocityZ } = state.players.table;
  other.x = x[row];
  other.y = y[row];
  other.z = z[row];
  other.eyes = PLAYER_EYES;
  other.radius = 0;
  other.attackerCount = attackerCount[row];
  other.isMoving = tick < movingUntilTick[row];
  other.isClimbing = false;
  other.courseTick = courseTick[row];
  other.velocity.x = velocityX[row];
  other.velocity.z = velocityZ[row];
}

export function considerCreature({ other, creatures, content }: ThinkContext, slot: number): void {
  const template = content.templates[creatures.hot.template[slot]];
  const { motion } = creatures;
  motion.legOf(slot, leg).positionAt(motion.tick, other);
  leg.velocityAfter(motion.tick, other.velocity);
  other.eyes = template.eyeHeight;
  other.radius = template.radius;
  other.isMoving = false;
  other.isClimbing = leg.firstStep === 0 && leg.endY !== leg.fromY && leg.endTick > motion.tick;
  other.courseTick = 0;
}

/** False if that creature is dead, gone or on its way home. */
export function considerId(ctx: ThinkContext, id: number): boolean {
  const slot = ctx.creatures.slotById.get(id);
  if (slot < 0 || !isAttackable(ctx.creatures.hot.state[slot])) return false;
  considerCreature(ctx, slot);
  ctx.other.attackerCount = ctx.peer.select(slot).attackerCount;
  return true;
}

/** False if its target is dead or gone, or it has none. */
export function considerTarget(ctx: ThinkContext): boolean {
  const { target, targetLife } = ctx.me;
  if (target >= 0) return target > 0 && considerId(ctx, target);
  const row = targetRow(target);
  if (ctx.state.players.table.life[row] !== targetLife) return false;
  considerPlayer(ctx, row);
  return true;
}

/** The row of the player who keeps this creature, or -1 if there is none in the world. */
export function linkedPlayerRow({ me, state }: ThinkContext): number {
  return me.linkedPlayer > 0 && state.players.table.serial[me.linkedPlayer - 1] === me.linkedSerial
    ? me.linkedPlayer - 1
    : -1;
}
