/** Where each attacker of a moving player runs. Its rank gives it a place in a grid that turns with the player. */
import { zigzag } from '../../shared/base/bearings.ts';
import { Point } from '../../shared/base/geometry.ts';
import { MOVING_SLACK, spacingOf } from '../../shared/tables/creatures/places.ts';
import type { PackRoom, ThinkContext } from '../context/think-context.ts';

/** It keeps this far inside its reach. */
const CLOSE_IN = 0.75;
/** Or this far inside what is left of its reach along the ground, under a player who is in the air. */
const CLOSE_UNDER = 0.3;
/** Ground that is open for this many places to each side counts as open all the way. */
const WIDEST_LOOK = 8;
const WALL_GAP = 0.1;
/** How many packs' measurements a thread keeps. A power of two. */
const PACK_ROOMS = 32;

/** In blocks from the player. */
const offset = { behind: 0.5, aside: 0.5 };
const floor = new Point();

/** The grid fills in shells round the player, each three sides of a square. Shell `n` starts at this rank. */
const shellStart = (shell: number): number => (shell - 1) * (2 * shell + 1);
const shellOf = (rank: number): number => Math.floor((1 + Math.sqrt(9 + 8 * rank)) / 4);

/** `below` is where it would be level with the player. The answer holds until the next call. */
export function placeInPack(ctx: ThinkContext, below: { readonly y: number }): Readonly<typeof offset> {
  const { other, template } = ctx;
  const rise = other.y - below.y;
  const levelReach = Math.sqrt(Math.max(0, template.reach * template.reach - rise * rise));
  const alone = Math.max(0, Math.min(template.reach - CLOSE_IN, levelReach - CLOSE_UNDER));
  offset.behind = alone;
  offset.aside = 0;
  if (other.attackerCount < 2) return offset;
  const rank = ctx.me.attackRank;
  const width = Math.min(WIDEST_LOOK, shellOf(other.attackerCount - 1));
  const { left, right } = roomBeside(ctx, width);
  let row: number;
  let column: number;
  if (left === width && right === width) {
    const shell = shellOf(rank);
    const index = rank - shellStart(shell);
    const onFlank = index - 2 * shell - 1;
    row = onFlank < 0 ? shell : shell - 1 - (onFlank >> 1);
    column = onFlank < 0 ? zigzag(index) : onFlank & 1 ? -shell : shell;
  } else {
    const index = rank % (left + right + 1);
    const narrower = Math.min(left, right);
    row = 1 + (rank - index) / (left + right + 1);
    column = index <= 2 * narrower ? zigzag(index) : (index - narrower) * (right > left ? 1 : -1);
  }
  const spacing = spacingOf(template) * MOVING_SLACK;
  // The first row behind is always in reach, and the second too where reach is long.
  offset.behind = Math.min(Math.max(0, alone - 2 * spacing), alone - spacing) + row * spacing;
  offset.aside = column * spacing;
  return offset;
}

/** A pack's members think on the same ticks, and the first measures for all of its template. */
function roomBeside(ctx: ThinkContext, width: number): Readonly<PackRoom> {
  const { me, other, template, tick } = ctx;
  const room = (ctx.packRooms[me.target & (PACK_ROOMS - 1)] ??= { tick: -1, target: 0, template, left: 0, right: 0 });
  if (room.tick === tick && room.target === me.target && room.template === template) return room;
  floor.x = other.x;
  floor.y = other.y;
  floor.z = other.z;
  const hasFloor = ctx.navigation.stand(floor, template.roamBody);
  room.left = hasFloor ? placesBeside(ctx, -width) : 0;
  room.right = hasFloor ? placesBeside(ctx, width) : 0;
  room.tick = tick;
  room.target = me.target;
  room.template = template;
  return room;
}

/** How many of that many places fit on one side of the player, who is on `floor`. */
function placesBeside({ other, line, navigation, template }: ThinkContext, places: number): number {
  const { velocity } = other;
  const spacing = spacingOf(template) * MOVING_SLACK;
  const length = Math.abs(places) * spacing + WALL_GAP;
  const scale = (places < 0 ? -length : length) / Math.sqrt(velocity.x * velocity.x + velocity.z * velocity.z);
  line.fromX = other.x;
  line.fromZ = other.z;
  line.y = line.aimY = floor.y;
  line.toX = other.x + velocity.z * scale;
  line.toZ = other.z - velocity.x * scale;
  if (navigation.trace(line, template.roamBody)) return Math.abs(places);
  return Math.max(0, Math.min(Math.abs(places) - 1, Math.floor((length * line.share - WALL_GAP) / spacing))) | 0;
}
