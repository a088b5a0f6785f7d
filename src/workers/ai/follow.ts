/** Keeps a flock near its leader, and a pet near its owner. */
import { Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { NO_FLOOR } from '../../shared/navigation/navigation.ts';
import { Trait, Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { setOut, WalkResult, walkToGoal } from '../motion/plan.ts';
import { considerId, considerPlayer, linkedPlayerRow } from './others.ts';

/** It sets off when it is further behind than this, for a spot up to `SCATTER` from the leader along each axis. */
const LAG = 4;
const SCATTER = 2.5;

const spot = new Point();

/** Returns false if the creature has nobody to follow. */
export function follow(ctx: ThinkContext): boolean {
  const { me, tick, template } = ctx;
  const traits = ctx.creatures.hot.traits[me.slot];
  if ((traits & Trait.stays) !== 0) return holdPlace(ctx);
  const isPet = (traits & Trait.pet) !== 0;
  if (!isPet && (me.leader === 0 || me.leader === me.id || template.roamRadius === 0)) return false;
  let pause = ctx.content.pollTicks;
  if (me.travel === Travel.resting) {
    if (tick < me.dueTick) return true;
    const hasLeader = isPet ? considerOwner(ctx) : considerId(ctx, me.leader);
    if (hasLeader && !isNearLeader(ctx, isPet)) headForLeader(ctx);
  }
  if (me.travel !== Travel.resting) {
    const progress = walkToGoal(ctx, isPet);
    if (progress === WalkResult.underWay) return true;
    if (isPet && progress === WalkResult.noWay) ctx.request(IntentKind.recall);
    pause = progress === WalkResult.arrived ? 1 : pause * 3;
  }
  me.dueTick = tick + pause;
  return true;
}

/** Height does not count for one that keeps to its `flyHeight` or to the surface, or it would never come to rest. */
function isNearLeader(ctx: ThinkContext, isPet: boolean): boolean {
  const { here, other, template } = ctx;
  const lag = LAG + template.radius;
  if (ctx.isWithin(lag)) return true;
  const dx = other.x - here.x;
  const dz = other.z - here.z;
  if (dx * dx + dz * dz > (lag + other.radius) * (lag + other.radius)) return false;
  const { body } = template;
  const isAsNearAsItGoes = body.flies
    ? here.y > other.y || !isPet
    : body.walks && here.y > other.y && ctx.navigation.isDeep(here);
  return isAsNearAsItGoes && ctx.seesOtherFrom(here);
}

/** A pet that has been told to stay walks back after a fight. */
function holdPlace(ctx: ThinkContext): true {
  const { me, here } = ctx;
  if (me.travel === Travel.resting && me.dueTick !== Infinity && (here.x !== me.homeX || here.z !== me.homeZ)) {
    spot.x = me.homeX;
    spot.y = me.homeY;
    spot.z = me.homeZ;
    setOut(ctx, spot);
  }
  if (me.travel === Travel.resting || walkToGoal(ctx, true) !== WalkResult.underWay) me.dueTick = Infinity;
  return true;
}

function considerOwner(ctx: ThinkContext): boolean {
  const row = linkedPlayerRow(ctx);
  if (row < 0) return false;
  considerPlayer(ctx, row);
  return true;
}

function headForLeader(ctx: ThinkContext): void {
  const { other, navigation, template } = ctx;
  const dice = ctx.dice.at(ctx.tick, ctx.me.id, Purpose.follow);
  const { line } = ctx;
  line.fromX = spot.x = other.x;
  line.fromZ = spot.z = other.z;
  spot.y = other.y;
  line.toX = other.x + (dice.unit() * 2 - 1) * (SCATTER + template.radius);
  line.toZ = other.z + (dice.unit() * 2 - 1) * (SCATTER + template.radius);
  line.y = line.aimY = navigation.stand(spot, template.body) ? spot.y : NO_FLOOR;
  // A spot that the leader could walk to is on the same side of any wall.
  const share = navigation.trace(line, template.roamBody) ? 1 : line.share / 2;
  spot.x = other.x + (line.toX - other.x) * share;
  spot.y = line.y;
  spot.z = other.z + (line.toZ - other.z) * share;
  setOut(ctx, spot);
}
