/**
 * Each player has a course: a place and a velocity. Its attackers plan by that, and are woken early only when the
 * player strays from it, so one who stands or runs straight costs them nothing.
 */
import { STRAY, STRAY_UP } from '../../../shared/tables/players.ts';
import type { Sim } from '../../state/sim.ts';

/** A course that fails this soon was set by a move that came early or late, so the mean since then is a better guess. */
const UNSTEADY_TICKS = 10;

/** Call once in a tick, after its inputs. */
export function updateCourses({ state, roster, tick }: Sim): void {
  const { players, memory } = state;
  memory.reserve(players.turns, roster.rowCount + 1);
  const { hasTurned } = players.turns;
  const { x, y, z, movingUntilTick, lastX, lastZ, lastTick, movedTick } = players.table;
  const { courseX, courseY, courseZ, courseTick, velocityX, velocityZ, serial } = players.table;
  for (let row = 0; row < roster.rowCount; row++) {
    const isMoving = tick < movingUntilTick[row];
    const wasMoving = velocityX[row] !== 0 || velocityZ[row] !== 0;
    const age = tick - courseTick[row];
    // It is judged by its last move, since a host may send fewer than one a tick.
    const sinceCourse = Math.max(0, movedTick[row] - courseTick[row]);
    const dx = x[row] - courseX[row] - velocityX[row] * sinceCourse;
    const dz = z[row] - courseZ[row] - velocityZ[row] * sinceCourse;
    const stray = isMoving && wasMoving ? STRAY : 0;
    const turns = isMoving !== wasMoving || dx * dx + dz * dz > stray * stray;
    hasTurned[row + 1] = +((turns || Math.abs(y[row] - courseY[row]) > STRAY_UP) && serial[row] !== 0);
    if (hasTurned[row + 1] === 0) continue;
    courseY[row] = y[row];
    // A step or a jump changes who is in reach, but a pack that runs along need not set off afresh.
    if (!turns) continue;
    const isUnsteady = wasMoving && age <= UNSTEADY_TICKS && sinceCourse > 0;
    const ticks = isUnsteady ? sinceCourse : Math.max(1, movedTick[row] - lastTick[row]);
    velocityX[row] = isMoving ? (x[row] - (isUnsteady ? courseX[row] : lastX[row])) / ticks : 0;
    velocityZ[row] = isMoving ? (z[row] - (isUnsteady ? courseZ[row] : lastZ[row])) / ticks : 0;
    courseX[row] = x[row];
    courseZ[row] = z[row];
    courseTick[row] = tick;
  }
}
