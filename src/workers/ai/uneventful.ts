import { Search, targetRow, Travel } from '../../shared/tables/creatures/codes.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { Job } from '../context/job.ts';
import { CLOSE_IN, DRIFT } from './combat.ts';
import { SEAT_TICKS } from './spread.ts';

/**
 * On most ticks of a plain fight with a player, a creature only keeps running or keeps standing. This finds those
 * ticks without writing anything, so that they need no journal entry. When in doubt it says no, and `combat` decides.
 */
export function isUneventful(job: Job, slot: number): boolean {
  const { motion, hot } = job.creatures;
  if (hot.state[slot] !== State.combat) return false;
  const { tick } = job;
  const { ownSpells, customScript, leash, reach } = job.content.templates[hot.template[slot]];
  const me = job.me.select(slot);
  const players = job.state.players.table;
  const row = targetRow(me.target);
  if (ownSpells > 0 || customScript !== null || row < 0 || players.life[row] !== me.targetLife) return false;
  const { x, y, z } = motion.positionAt(slot, job.here);
  if (squared(x - me.anchorX, y - me.anchorY, z - me.anchorZ) > leash * leash) return false;

  const targetX = players.x[row];
  const targetY = players.y[row];
  const targetZ = players.z[row];
  const gap = squared(targetX - x, targetY - y, targetZ - z);
  const isMoving = tick < players.movingUntilTick[row];
  if (gap <= reach * reach + 1e-6) {
    if (tick >= me.nextAttackTick) return false;
    if (me.travel === Travel.resting) {
      const mayShuffle = !isMoving && players.seats[row] !== me.seatMask;
      return me.legTick === 0 && !(mayShuffle && (tick + hot.watchPhase[slot]) % SEAT_TICKS === 0);
    }
    const inner = Math.max(0, reach - CLOSE_IN);
    if (!isMoving || gap <= inner * inner) return false;
  }
  const drift = squared(targetX - me.goalX, targetY - me.goalY, targetZ - me.goalZ);
  return me.travel === Travel.walking && tick < me.legTick && me.search !== Search.granted && drift < DRIFT * DRIFT;
}

const squared = (x: number, y: number, z: number): number => x * x + y * y + z * z;
