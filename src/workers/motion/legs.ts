/** Starting and ending legs. Each is tried against the ground when it starts, which keeps creatures out of walls. */
import { Point, yawOf } from '../../shared/base/geometry.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { ARRIVED, Leg, MAX_LEG_LENGTH, MAX_LEG_RISE } from '../../shared/motion/leg.ts';
import { LAYERED, NO_FLOOR } from '../../shared/navigation/terrain/layout.ts';
import { Terrain } from '../../shared/navigation/terrain/terrain.ts';
import { type Body, Line, step } from '../../shared/navigation/terrain/walk.ts';
import { dropRoute } from '../../shared/tables/creatures/creatures.ts';
import { PAGE_BITS } from '../../shared/tables/creatures/pages.ts';
import type { ThinkContext } from '../context/think-context.ts';

const next = new Point();
const line = new Line(0);

/** Stops the creature where it is. */
export function halt(ctx: ThinkContext): void {
  const { leg, tick } = ctx;
  if (leg.endTick < tick) return;
  leg.stand(ctx.here, tick - 1);
  ctx.hasNewLeg = true;
}

/** Stops it, and drops its goal, its route and any search that it has asked for. */
export function abandonTravel(ctx: ThinkContext): void {
  halt(ctx);
  dropRoute(ctx.me);
}

/** Turns it to `ctx.heading`. It must be standing. */
export function turn(ctx: ThinkContext): void {
  const { heading, leg } = ctx;
  if (heading.x === 0 && heading.z === 0) return;
  const yaw = (yawOf(heading) << 16) >> 16;
  if (yaw === leg.yaw) return;
  leg.yaw = yaw;
  ctx.hasNewLeg = true;
}

/** What `startLeg` takes, as fields, since passing a fraction allocates. */
export const stride = {
  /** In blocks a tick. */
  pace: 0.5,
  /** To the creature's way point. */
  distance: 0.5,
  /** The most ticks that the leg may take. */
  ticks: 0,
};

/** Sets off along `ctx.heading` for the creature's way point. Returns false, and stops, if the first step is barred. */
export function startLeg(ctx: ThinkContext): boolean {
  const { leg, me } = ctx;
  leg.stand(ctx.here, ctx.tick - 1);
  leg.toX = me.wayX;
  leg.toZ = me.wayZ;
  leg.rate = Math.min(1, stride.pace / stride.distance);
  leg.yaw = (yawOf(ctx.heading) << 16) >> 16;
  ctx.hasNewLeg = true;
  const toArrive = Math.ceil(ARRIVED / leg.rate);
  const most = Math.min(
    stride.ticks,
    1 + Math.floor(MAX_LEG_LENGTH / stride.pace),
    toArrive + +(toArrive * leg.rate < ARRIVED),
  );
  leg.ticks = traceLeg(ctx, most | 0);
  if (leg.ticks === 0) leg.stand(ctx.here, ctx.tick - 1);
  return leg.ticks > 0;
}

/**
 * Takes the leg's steps in advance, and notes where the floor changes. Returns how many ticks it lasts: it ends before
 * a wall, before more changes of floor than a leg can hold, and on entering or leaving deep fluid.
 */
function traceLeg({ leg, terrain, template }: ThinkContext, most: number): number {
  const { ground } = terrain.surface;
  const { fromX, fromZ, rate } = leg;
  const dx = leg.toX - fromX;
  const dz = leg.toZ - fromZ;
  let x = Math.floor(fromX) | 0;
  let z = Math.floor(fromZ) | 0;
  let y = leg.fromY | 0;
  let firstY = y;
  let column = terrain.columnAt(x, z);
  const swims = terrain.isDeep(column, y);
  for (let ticks = 1; ticks <= most; ticks++) {
    // As `positionAfter` has it, to the last bit.
    const share = ticks * rate;
    const nextX = Math.floor(share >= ARRIVED ? leg.toX : fromX + dx * share) | 0;
    const nextZ = Math.floor(share >= ARRIVED ? leg.toZ : fromZ + dz * share) | 0;
    if (nextX === x && nextZ === z) continue;
    const entered = terrain.columnAt(nextX, nextZ);
    const isBeside = Math.abs(nextX - x) + Math.abs(nextZ - z) === 1;
    const floor = isBeside
      ? step(terrain, column, y, entered, template.body)
      : walkSeveral(leg, ticks, y, terrain, template.body);
    if (floor !== y) {
      if (ticks === 1) firstY = floor;
      const isFull = leg.firstStep !== leg.secondStep;
      if (floor === NO_FLOOR || isFull || Math.abs(floor - firstY) > MAX_LEG_RISE) return ticks - 1;
      if (leg.firstStep === 0) {
        leg.firstStep = ticks;
        leg.midY = floor;
      }
      leg.secondStep = ticks;
      leg.endY = y = floor;
    }
    if ((swims || ground[entered] === LAYERED) && terrain.isDeep(entered, y) !== swims) return ticks;
    x = nextX;
    z = nextZ;
    column = entered;
  }
  return most;
}

/** The floor after one tick's step that crosses more than one edge, or `NO_FLOOR`. */
function walkSeveral(leg: Leg, ticks: number, y: number, terrain: Terrain, body: Body): number {
  leg.positionAfter(ticks - 1, next);
  line.fromX = next.x;
  line.fromZ = next.z;
  leg.positionAfter(ticks, next);
  line.toX = next.x;
  line.toZ = next.z;
  line.y = y;
  return line.walk(terrain, body) ? line.y : NO_FLOOR;
}

/** Hands the creature's new leg to the main thread. */
export function submitLeg(ctx: ThinkContext): void {
  const { me, leg } = ctx;
  ctx.intents.addLeg(me.slot, leg);
  if (me.takenPositions !== 0) ctx.request(IntentKind.alertAttackers);
  leg.midpoint(next);
  if (!ctx.state.pages.holds(me.slot >> PAGE_BITS, Math.floor(next.x), Math.floor(next.z)))
    ctx.request(IntentKind.updateRegion);
}
