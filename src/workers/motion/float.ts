/** The legs of a creature that is swimming or flying. Each is straight in three dimensions. */
import { Point, yawOf } from '../../shared/base/geometry.ts';
import { ARRIVED, MAX_LEG_LENGTH } from '../../shared/motion/leg.ts';
import { Line, Stretch } from '../../shared/navigation/navigation.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { ScriptWalk } from '../../shared/tables/creatures/codes.ts';
import { isPet } from '../../shared/tables/creatures/hostility.ts';
import { isFighting, State } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { startLeg, stride } from './legs.ts';

const line = new Line(0);
const goal = new Point();

/** Finds how far it can go straight on towards its way point, and puts that in `stride`. Returns a `Stretch`. */
export function aimStretch(ctx: ThinkContext): number {
  const { me, here } = ctx;
  line.startAt(here);
  line.toX = me.wayX;
  line.toZ = me.wayZ;
  line.aimY = me.wayY;
  setAltitudes(ctx);
  const stretch = ctx.navigation.nextStretch(line, ctx.template.body);
  const dx = line.toX - here.x;
  const dy = Math.fround(line.y) - here.y;
  const dz = line.toZ - here.z;
  stride.distance = stretch === Stretch.barred ? Infinity : Math.sqrt(dx * dx + dy * dy + dz * dz);
  return stretch;
}

/** One that also walks dives only to chase, and a flier keeps to its `flyHeight` unless it fights. A script overrules both. */
function setAltitudes({ me, template, creatures, navigation }: ThinkContext): void {
  const { body, flyHeight } = template;
  const state = creatures.hot.state[me.slot];
  line.minAltitude = -Infinity;
  line.maxAltitude = Infinity;
  if (me.scriptWalk !== ScriptWalk.none) {
    goal.x = me.goalX;
    goal.y = me.goalY;
    goal.z = me.goalZ;
    if (body.isWalker && !navigation.isDeep(goal)) line.minAltitude = Infinity;
  } else if (body.isWalker && state !== State.combat) line.minAltitude = Infinity;
  else if (flyHeight !== null && !isFighting(state)) {
    line.minAltitude = flyHeight[0];
    // On the way home it does not follow the ground down into every pit, and a pet goes as high as its owner.
    if (state !== State.returning && !isPet(creatures, me.slot)) line.maxAltitude = flyHeight[1];
  }
}

/** Sets off for its way point, whether it walks, swims or flies. Returns false, and stops, if that is barred. */
export function startAnyLeg(ctx: ThinkContext): boolean {
  const walks = ctx.template.body.isWalker && !ctx.navigation.isDeep(ctx.here);
  return walks ? startLeg(ctx) : startStretch(ctx, aimStretch(ctx));
}

/** Sets off along the stretch that it has aimed. Returns false, and stops, if that is barred. */
export function startStretch(ctx: ThinkContext, stretch: number): boolean {
  const { leg, here, heading } = ctx;
  leg.stand(here, ctx.tick - 1);
  ctx.hasNewLeg = true;
  ctx.claim = stretch === Stretch.barred ? Claim.rest : Claim.none;
  if (stretch === Stretch.barred) return false;
  const needed = stretch === Stretch.step ? 1 : Math.max(1, Math.ceil((stride.distance / stride.pace) * ARRIVED));
  const ticks = Math.min(needed, stride.ticks, Math.max(1, Math.floor(MAX_LEG_LENGTH / stride.pace))) | 0;
  const share = ticks === needed ? 1 : (ticks * stride.pace) / stride.distance;
  stride.endsAtBend = share === 1;
  leg.toX = share === 1 ? line.toX : here.x + (line.toX - here.x) * share;
  leg.toZ = share === 1 ? line.toZ : here.z + (line.toZ - here.z) * share;
  leg.midY = leg.endY = Math.fround(leg.fromY + (line.y - leg.fromY) * share);
  leg.ticks = ticks;
  leg.rate = 1 / ticks;
  if (heading.x !== 0 || heading.z !== 0) leg.yaw = (yawOf(heading) << 16) >> 16;
  return true;
}
