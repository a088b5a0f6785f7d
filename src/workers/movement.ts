/** Takes every creature's step. This is the one place where they move, so it is what keeps them out of walls. */
import { Travel } from '../shared/creatures/codes.ts';
import { PAGE_SLOTS } from '../shared/creatures/pages.ts';
import { Want } from '../shared/intents.ts';
import { LAYERED, NO_FLOOR } from '../shared/terrain/layout.ts';
import { type Body, Line, step } from '../shared/terrain/walk.ts';
import type { Job } from './job.ts';

/** Those that have left their column, with the ground of the one that they have entered. */
const crossing = new Int32Array(PAGE_SLOTS + 1);
const entered = new Int32Array(PAGE_SLOTS);
const line = new Line(0);

export function movePage(job: Job, page: number, first: number, end: number): void {
  const count = stepAll(job, first, end);
  const { terrain } = job;
  const { x, z } = job.creatures.next;
  // A pass of its own, so that the cache misses overlap.
  for (let i = 0; i < count; i++) {
    const slot = crossing[i];
    entered[i] = terrain.surface.ground[terrain.columnAt(Math.floor(x[slot]) | 0, Math.floor(z[slot]) | 0)];
  }
  for (let i = 0; i < count; i++) cross(job, page, crossing[i], entered[i]);
}

function stepAll(job: Job, first: number, end: number): number {
  const { stepX, stepZ } = job.creatures.hot;
  const { x, z } = job.creatures.now;
  const { x: nextX, z: nextZ } = job.creatures.next;
  const list = crossing;
  let count = 0;
  let moving = 0;
  for (let slot = first; slot < end; slot++) {
    const fromX = x[slot];
    const fromZ = z[slot];
    const dx = stepX[slot];
    const dz = stepZ[slot];
    nextX[slot] = fromX + dx;
    nextZ[slot] = fromZ + dz;
    const columnsX = Math.floor(fromX + dx) - Math.floor(fromX);
    const columnsZ = Math.floor(fromZ + dz) - Math.floor(fromZ);
    list[count] = slot;
    count += +(columnsX * columnsX + columnsZ * columnsZ > 0);
    moving += +(dx * dx + dz * dz > 0);
  }
  job.work.moving += moving;
  return count;
}

function cross(job: Job, page: number, slot: number, ground: number): void {
  const { terrain } = job;
  const { now, next, hot } = job.creatures;
  const fromX = Math.floor(now.x[slot]) | 0;
  const fromZ = Math.floor(now.z[slot]) | 0;
  const toX = Math.floor(next.x[slot]) | 0;
  const toZ = Math.floor(next.z[slot]) | 0;
  const y = now.y[slot];
  const from = terrain.columnAt(fromX, fromZ);
  const isBeside = Math.abs(toX - fromX) + Math.abs(toZ - fromZ) === 1;
  if (!isBeside || ground !== y || terrain.surface.ground[from] === LAYERED) {
    const to = terrain.columnAt(toX, toZ);
    const { body } = job.content.templates[hot.template[slot]];
    const floor = isBeside ? step(terrain, from, y, to, body) : walkSeveral(job, slot, body);
    if (floor === NO_FLOOR) {
      stopShort(job, slot);
      return;
    }
    next.y[slot] = floor;
    if (terrain.isDeep(from, y) !== terrain.isDeep(to, floor)) thinkAgain(job, slot);
  }
  if (!job.state.pages.holds(page, toX, toZ)) job.intents.add(Want.refile, job.me.select(slot).id, slot);
}

function walkSeveral({ creatures, terrain }: Job, slot: number, body: Body): number {
  line.fromX = creatures.now.x[slot];
  line.fromZ = creatures.now.z[slot];
  line.toX = creatures.next.x[slot];
  line.toZ = creatures.next.z[slot];
  line.y = creatures.now.y[slot];
  return line.walk(terrain, body) ? line.y : NO_FLOOR;
}

/** The terrain has changed since it planned. */
function stopShort(job: Job, slot: number): void {
  const { creatures } = job;
  thinkAgain(job, slot);
  creatures.next.x[slot] = creatures.now.x[slot];
  creatures.next.z[slot] = creatures.now.z[slot];
  creatures.halt(slot);
  job.me.travel = Travel.planning;
}

function thinkAgain(job: Job, slot: number): void {
  job.lane.journal.saveMind(slot);
  job.me.select(slot).legTick = 0;
  job.creatures.hot.wakeTick[slot] = 0;
}
