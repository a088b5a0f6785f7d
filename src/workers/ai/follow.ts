/** Keeps a flock near its leader, and a pet near its owner. */
import { Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { floorNear } from '../../shared/navigation/terrain/standing.ts';
import { Trait, Travel } from '../../shared/tables/creatures/codes.ts';
import type { Job } from '../context/job.ts';
import { journey, Progress, setOut } from '../motion/plan.ts';
import { considerId, considerPlayer, keeperRow } from './others.ts';

/** It sets off when it is further behind than this, for a spot up to `SCATTER` from the leader along each axis. */
const LAG = 4;
const SCATTER = 2.5;

const spot = new Point();

/** Returns false if the creature has nobody to follow. */
export function follow(job: Job): boolean {
  const { me, tick, template } = job;
  const isPet = (job.creatures.hot.traits[me.slot] & Trait.pet) !== 0;
  if (!isPet && (me.leader === 0 || me.leader === me.id || template.roamRadius === 0)) return false;
  let pause = job.content.watchTicks;
  if (me.travel === Travel.resting) {
    if (tick < me.legTick) return true;
    const hasLeader = isPet ? considerOwner(job) : considerId(job, me.leader);
    if (hasLeader && !job.isWithin(LAG + template.radius)) headForLeader(job);
  }
  if (me.travel !== Travel.resting) {
    const progress = journey(job, isPet);
    if (progress === Progress.underWay) return true;
    pause = progress === Progress.arrived ? 1 : pause * 3;
  }
  me.legTick = tick + pause;
  return true;
}

/** An owner beyond its leash has left it behind. */
function considerOwner(job: Job): boolean {
  const row = keeperRow(job);
  if (row < 0) return false;
  considerPlayer(job, row);
  return job.isWithin(job.template.leash);
}

function headForLeader(job: Job): void {
  const { other, terrain, template } = job;
  const dice = job.dice.at(job.tick, job.me.id, Purpose.follow);
  const { line } = job;
  line.fromX = other.x;
  line.fromZ = other.z;
  line.toX = other.x + (dice.unit() * 2 - 1) * (SCATTER + template.radius);
  line.toZ = other.z + (dice.unit() * 2 - 1) * (SCATTER + template.radius);
  line.y = floorNear(terrain, terrain.columnUnder(other), other.y, template.body);
  // A spot that the leader could walk to is on the same side of any wall.
  const share = line.walk(terrain, template.roamBody) ? 1 : line.share / 2;
  spot.x = other.x + (line.toX - other.x) * share;
  spot.y = line.y;
  spot.z = other.z + (line.toZ - other.z) * share;
  setOut(job, spot);
}
