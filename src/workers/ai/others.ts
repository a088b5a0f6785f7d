/** Puts a player or a creature in `job.other`. */
import { PLAYER_EYES } from '../../shared/navigation/terrain/sight.ts';
import { targetRow } from '../../shared/tables/creatures/codes.ts';
import { isAttackable } from '../../shared/tables/creatures/states.ts';
import type { Job } from '../context/job.ts';

export function considerPlayer({ other, state, tick }: Job, row: number): void {
  const { x, y, z, seats, movingUntilTick } = state.players.table;
  other.x = x[row];
  other.y = y[row];
  other.z = z[row];
  other.eyes = PLAYER_EYES;
  other.radius = 0;
  other.seats = seats[row];
  other.isMoving = tick < movingUntilTick[row];
}

export function considerCreature({ other, creatures, content }: Job, slot: number): void {
  const template = content.templates[creatures.hot.template[slot]];
  creatures.motion.positionAt(slot, other);
  other.eyes = template.eyeHeight;
  other.radius = template.radius;
  other.isMoving = false;
}

/** False if that creature is dead, gone or on its way home. */
export function considerId(job: Job, id: number): boolean {
  const slot = job.creatures.slotById.get(id);
  if (slot < 0 || !isAttackable(job.creatures.hot.state[slot])) return false;
  considerCreature(job, slot);
  job.other.seats = job.peer.select(slot).seats;
  return true;
}

/** False if its target is dead or gone, or it has none. */
export function considerTarget(job: Job): boolean {
  const { target, targetLife } = job.me;
  if (target >= 0) return target > 0 && considerId(job, target);
  const row = targetRow(target);
  if (job.state.players.table.life[row] !== targetLife) return false;
  considerPlayer(job, row);
  return true;
}

/** The row of the player who keeps this creature, or -1 if there is none in the world. */
export function keeperRow({ me, state }: Job): number {
  return me.keeper > 0 && state.players.table.serial[me.keeper - 1] === me.keeperSerial ? me.keeper - 1 : -1;
}
