/** A caster or an archer stands as far off as it can strike from, and backs away from a target that comes close. */
import { BEARING_X, BEARING_Z, BEARINGS } from '../../shared/base/bearings.ts';
import { Point } from '../../shared/base/geometry.ts';
import type { Template } from '../../shared/content/compiled.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import { mayCast } from '../../shared/tables/creatures/effect-lists.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';
import { ticksUntilBeyond, ticksUntilWithin } from './foresight.ts';
import { makeRoom, standFacing } from './spread.ts';

/** It walks this far past a limit, so that a target which drifts does not start and stop it on every tick. */
const SLACK = 1;

const spot = new Point();

export function longestAttack({ reach, ownSpells, spells, radius }: Template): number {
  let range = reach;
  for (let i = 0; i < ownSpells; i++) if (!spells[i].heals) range = Math.max(range, spells[i].range + radius);
  return range;
}

const rangeOf = ({ me, template, creatures }: ThinkContext): number =>
  mayCast(creatures, me.slot) ? longestAttack(template) : template.reach;

/** It closes in to a little less than the range of its longest attack. */
export function closingRange(ctx: ThinkContext): number {
  const range = rangeOf(ctx);
  return Math.max(range / 2, range - SLACK);
}

/** How near it must be to hold its ground. */
export function holdingRange(ctx: ThinkContext): number {
  const { travel } = ctx.me;
  return travel === Travel.walking || travel === Travel.pursuing ? closingRange(ctx) : rangeOf(ctx);
}

/** Its target is within `range`, and in sight. Returns the tick on which it next has to look. */
export function keepDistance(ctx: ThinkContext, range: number, strikes: boolean): number {
  const { me, other, template, tick } = ctx;
  const wanted = Math.min(template.keepDistance, range - SLACK);
  if (me.travel === Travel.circling && (tick < me.dueTick || advance(ctx, true))) return me.dueTick;
  const isCrowded = wanted > SLACK && ctx.isWithin(wanted - SLACK);
  const mayLook = me.travel !== Travel.resting || tick >= me.dueTick || me.dueTick === Infinity;
  if (isCrowded && mayLook && backAway(ctx, wanted + other.radius)) return me.dueTick;
  if (mayLook || strikes) standFacing(ctx);
  if (makeRoom(ctx, range)) return me.dueTick;
  const leaveTick = tick + ticksUntilBeyond(ctx, range);
  if (!isCrowded) return Math.min(leaveTick, wanted > SLACK ? tick + ticksUntilWithin(ctx, wanted - SLACK) : Infinity);
  // It is cornered. Only a move of its target can change that, and it looks no more than once a second.
  if (mayLook || strikes) me.dueTick = tick + ctx.content.pollTicks;
  const isStill = other.velocity.x === 0 && other.velocity.z === 0;
  return Math.min(leaveTick, isStill && mayLook ? Infinity : me.dueTick);
}

/** To the nearest of sixteen places round its target that it can walk straight to, inside its leash and in sight. */
function backAway(ctx: ThinkContext, distance: number): boolean {
  const { me, here, other, line, template } = ctx;
  if (template.runStep === 0) return false;
  const limit = Math.max(0, template.leash - SLACK);
  let bestX = 0;
  let bestZ = 0;
  // Any further, and it would be running past its target.
  let least = distance * distance * 1.5;
  let isFound = false;
  for (let bearing = 0; bearing < BEARINGS; bearing += 2) {
    spot.x = other.x + BEARING_X[bearing] * distance;
    spot.z = other.z + BEARING_Z[bearing] * distance;
    const walk = (spot.x - here.x) * (spot.x - here.x) + (spot.z - here.z) * (spot.z - here.z);
    if (walk >= least) continue;
    lineFromHere(ctx);
    line.toX = spot.x;
    line.toZ = spot.z;
    line.aimY = here.y;
    if (!ctx.navigation.trace(line, template.roamBody)) continue;
    spot.y = line.y;
    const dx = spot.x - me.anchorX;
    const dy = spot.y - me.anchorY;
    const dz = spot.z - me.anchorZ;
    const rise = spot.y - other.y;
    const isInRange = rise * rise <= 2 * distance * SLACK;
    if (dx * dx + dy * dy + dz * dz > limit * limit || !isInRange || !ctx.seesOtherFrom(spot)) continue;
    least = walk;
    bestX = spot.x;
    bestZ = spot.z;
    isFound = true;
  }
  if (!isFound) return false;
  line.toX = bestX;
  line.toZ = bestZ;
  takeLine(ctx);
  if (!advance(ctx, true) || me.travel !== Travel.walking) return false;
  me.travel = Travel.circling;
  return true;
}
