import { Search, targetRow, Travel } from '../../shared/tables/creatures/codes.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { CLOSE_IN, DRIFT } from './combat.ts';
import { SPREAD_TICKS } from './spread.ts';

/**
 * On most ticks of a plain fight with a player, a creature only keeps running or keeps standing. This finds those
 * ticks without writing anything, so that they need no entry in the undo log. When in doubt it says no, and `combat` decides.
 */
export function isUneventful(ctx: ThinkContext, slot: number): boolean {
  const { motion, hot } = ctx.creatures;
  if (hot.state[slot] !== State.combat) return false;
  const { tick } = ctx;
  const { ownSpells, customScript, leash, reach } = ctx.content.templates[hot.template[slot]];
  const me = ctx.me.select(slot);
  const players = ctx.state.players.table;
  const row = targetRow(me.target);
  if (ownSpells > 0 || customScript !== null || row < 0 || players.life[row] !== me.targetLife) return false;
  const { x, y, z } = motion.positionAt(slot, ctx.here);
  if (squared(x - me.anchorX, y - me.anchorY, z - me.anchorZ) > leash * leash) return false;

  const targetX = players.x[row];
  const targetY = players.y[row];
  const targetZ = players.z[row];
  const gap = squared(targetX - x, targetY - y, targetZ - z);
  const isMoving = tick < players.movingUntilTick[row];
  if (gap <= reach * reach + 1e-6) {
    if (tick >= me.nextAttackTick) return false;
    if (me.travel === Travel.resting) {
      const mayShuffle = !isMoving && players.takenPositions[row] !== me.attackMask;
      return me.legTick === 0 && !(mayShuffle && (tick + hot.watchPhase[slot]) % SPREAD_TICKS === 0);
    }
    const inner = Math.max(0, reach - CLOSE_IN);
    if (!isMoving || gap <= inner * inner) return false;
  }
  const drift = squared(targetX - me.goalX, targetY - me.goalY, targetZ - me.goalZ);
  return me.travel === Travel.walking && tick < me.legTick && me.search !== Search.granted && drift < DRIFT * DRIFT;
}

const squared = (x: number, y: number, z: number): number => x * x + y * y + z * z;
