/** Takes every creature's step. This is the one place where they move, so it is what keeps them out of walls. */
import { IntentKind } from '../../shared/jobs/intents.ts';
import { NO_FLOOR } from '../../shared/navigation/terrain/layout.ts';
import type { Terrain } from '../../shared/navigation/terrain/terrain.ts';
import { type Body, Line, step } from '../../shared/navigation/terrain/walk.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import { PAGE_SLOTS, STRAY_MARGIN } from '../../shared/tables/creatures/pages.ts';
import type { ThinkContext } from '../context/think-context.ts';

/** Those that have left their column, and the column that each has entered, and then its ground. */
const crossing = new Int32Array(PAGE_SLOTS);
const entered = new Int32Array(PAGE_SLOTS);
const line = new Line(0);

export function movePage(ctx: ThinkContext, page: number, first: number, end: number): void {
  const count = stepAll(ctx, first, end);
  const { ground } = ctx.terrain.surface;
  const { y } = ctx.creatures.motion.now;
  // A loop of its own, so that the cache misses overlap.
  for (let i = 0; i < count; i++) entered[i] = ground[entered[i]];
  for (let i = 0; i < count; i++) if (entered[i] !== y[crossing[i]]) cross(ctx, page, crossing[i]);
}

function stepAll({ creatures, terrain }: ThinkContext, first: number, end: number): number {
  const { stepX, stepZ } = creatures.motion.steps;
  const { x, z } = creatures.motion.now;
  const { x: nextX, z: nextZ } = creatures.motion.next;
  const stepping = creatures.motion.stepping.bits;
  let count = 0;
  for (let word = first >> 5; word << 5 < end; word++) {
    const inUse = end - (word << 5);
    for (let bits = inUse < 32 ? stepping[word] & ~(-1 << inUse) : stepping[word]; bits !== 0;) {
      const bit = 31 - Math.clz32(bits & ((0 - bits) | 0));
      bits ^= 1 << bit;
      const slot = (word << 5) | bit;
      const fromX = x[slot];
      const fromZ = z[slot];
      const dx = stepX[slot];
      const dz = stepZ[slot];
      nextX[slot] = fromX + dx;
      nextZ[slot] = fromZ + dz;
      if (dx === 0 && dz === 0) stepping[word] ^= 1 << bit;
      const columnX = Math.floor(fromX + dx);
      const columnZ = Math.floor(fromZ + dz);
      // Halves keep the sums in floating point, where the engine would convert a whole number and check it.
      if (fromX >= columnX && fromX - 0.5 < columnX + 0.5 && fromZ >= columnZ && fromZ - 0.5 < columnZ + 0.5) continue;
      crossing[count] = slot;
      entered[count++] = columnEntered(terrain, Math.floor(fromX) | 0, Math.floor(fromZ) | 0, columnX | 0, columnZ | 0);
    }
  }
  return count;
}

/** Any step but a plain one gets column 0, which is solid, and so a closer look. */
function columnEntered(terrain: Terrain, fromX: number, fromZ: number, toX: number, toZ: number): number {
  const isBeside = Math.abs(toX - fromX) + Math.abs(toZ - fromZ) === 1;
  // A page's edges all lie on multiples of the margin.
  const staysInPage = ((toX ^ fromX) | (toZ ^ fromZ)) >>> 0 < STRAY_MARGIN;
  return isBeside && staysInPage ? terrain.columnAt(toX, toZ) : 0;
}

function cross(ctx: ThinkContext, page: number, slot: number): void {
  const { terrain } = ctx;
  const { hot } = ctx.creatures;
  const { now, next } = ctx.creatures.motion;
  const fromX = Math.floor(now.x[slot]) | 0;
  const fromZ = Math.floor(now.z[slot]) | 0;
  const toX = Math.floor(next.x[slot]) | 0;
  const toZ = Math.floor(next.z[slot]) | 0;
  const to = terrain.columnAt(toX, toZ);
  const { body } = ctx.content.templates[hot.template[slot]];
  const isBeside = Math.abs(toX - fromX) + Math.abs(toZ - fromZ) === 1;
  const floor = isBeside
    ? step(terrain, terrain.columnAt(fromX, fromZ), now.y[slot], to, body)
    : walkSeveral(ctx, slot, body);
  if (floor === NO_FLOOR) {
    stopShort(ctx, slot);
    return;
  }
  next.y[slot] = floor;
  // Its speed changes. A swimmer thinks on every tick, so it notices by itself when it is out again.
  if (terrain.isDeep(to, floor)) thinkAgain(ctx, slot);
  if (!ctx.state.pages.holds(page, toX, toZ)) ctx.intents.add(IntentKind.updateRegion, ctx.me.select(slot).id, slot);
}

function walkSeveral({ creatures, terrain }: ThinkContext, slot: number, body: Body): number {
  line.fromX = creatures.motion.now.x[slot];
  line.fromZ = creatures.motion.now.z[slot];
  line.toX = creatures.motion.next.x[slot];
  line.toZ = creatures.motion.next.z[slot];
  line.y = creatures.motion.now.y[slot];
  return line.walk(terrain, body) ? line.y : NO_FLOOR;
}

/** The terrain has changed since it planned. */
function stopShort(ctx: ThinkContext, slot: number): void {
  const { creatures } = ctx;
  thinkAgain(ctx, slot);
  creatures.motion.next.x[slot] = creatures.motion.now.x[slot];
  creatures.motion.next.z[slot] = creatures.motion.now.z[slot];
  creatures.motion.stop(slot);
  ctx.me.travel = Travel.planning;
}

function thinkAgain(ctx: ThinkContext, slot: number): void {
  ctx.buffers.undoLog.savePrivate(slot);
  ctx.me.select(slot).legTick = 0;
  ctx.creatures.hot.wakeTick[slot] = 0;
}
