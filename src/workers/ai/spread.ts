/** Standing in reach of a target, and moving round it to make room for others. */
import { Point } from '../../shared/base/geometry.ts';
import { BEARING_X, BEARING_Z, RING_SHARE } from '../../shared/tables/creatures/attack-positions.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { Job } from '../context/job.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';

/** Ticks between looks at whether it is in its seat, and how near counts as in it. */
export const SEAT_TICKS = 8;
const SEATED_WITHIN = 0.2;

const seat = new Point();

export function holdGround(job: Job, attacks: boolean): void {
  const { me, tick } = job;
  if (me.travel === Travel.circling && (tick < me.legTick || advance(job, true))) return;
  if (attacks || me.travel !== Travel.resting || me.legTick !== 0) standFacing(job);
  const hasCompany = job.other.seats !== me.seatMask;
  if (hasCompany && !job.other.isMoving && (tick + job.creatures.hot.watchPhase[me.slot]) % SEAT_TICKS === 0)
    takeSeat(job);
}

/** Stops, and turns to `job.other`. */
export function standFacing(job: Job): void {
  job.creatures.abandonTravel(job.me);
  job.heading.x = job.other.x - job.here.x;
  job.heading.z = job.other.z - job.here.z;
  job.turn();
}

function takeSeat(job: Job): void {
  const { me, here, other, line, template } = job;
  const reach = template.reach + other.radius;
  // With every bearing taken, the rest crowd in closer, each at its own distance.
  const ring = reach * RING_SHARE * (me.seatMask === 0 ? 0.3 + (me.id % 7) / 12 : 1);
  seat.x = line.toX = other.x + BEARING_X[me.seat] * ring;
  seat.z = line.toZ = other.z + BEARING_Z[me.seat] * ring;
  const dx = seat.x - here.x;
  const dz = seat.z - here.z;
  if (dx * dx + dz * dz < SEATED_WITHIN * SEATED_WITHIN || template.runStep === 0) return;
  lineFromHere(job);
  if (!line.walk(job.terrain, template.roamBody)) return;
  seat.y = line.y;
  const rise = seat.y - other.y;
  if (ring * ring + rise * rise > reach * reach || !job.seesOtherFrom(seat)) return;
  takeLine(job);
  if (advance(job, true)) me.travel = Travel.circling;
}
