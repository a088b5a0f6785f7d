/** The per-creature loop. A page is swept in short passes, each of which does one thing to all that need it. */
import { isStill, State } from '../shared/creatures/codes.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../shared/creatures/pages.ts';
import { RECORD_WORDS } from '../shared/creatures/record.ts';
import { think } from './ai/think.ts';
import { watch } from './ai/watch.ts';
import type { Job } from './job.ts';
import { movePage } from './movement.ts';

// One spare entry each, because a pass writes before it knows whether to keep what it wrote.
const woken = new Int32Array(PAGE_SLOTS + 1);
const watching = new Int32Array(PAGE_SLOTS + 1);
const sink = new Int32Array(1);

export function runPages(job: Job, from: number, to: number): void {
  const { count, quiet } = job.state.pages.table;
  const watchPhase = job.tick % job.content.watchTicks;
  for (let page = from; page < to; page++) {
    if (count[page] === 0 || (quiet[page] === 1 && !isPlayerNear(job, page))) continue;
    const first = page << PAGE_BITS;
    const end = first + count[page];
    const intentsBefore = job.intents.end;
    const wokenCount = listWoken(job, first, end);
    prefetchRecords(job, wokenCount);
    const watchingCount = listWatching(job, first, end, watchPhase);
    for (let i = 0; i < watchingCount; i++) watch(job, watching[i]);
    for (let i = 0; i < wokenCount; i++) think(job, woken[i]);
    movePage(job, page, first, end);
    // Only a sweep that changed nothing may mark it, since a job that is run again would skip the page.
    if (wokenCount === 0 && job.intents.end === intentsBefore && isAllStill(job, first, end)) quiet[page] = 1;
  }
}

/** Also carries height and facing over to the next frame. Adding a comparison avoids an unpredictable branch. */
function listWoken({ creatures, tick }: Job, first: number, end: number): number {
  const { wakeTick } = creatures.hot;
  const { y, yaw } = creatures.now;
  const { y: nextY, yaw: nextYaw } = creatures.next;
  const list = woken;
  let count = 0;
  for (let slot = first; slot < end; slot++) {
    nextY[slot] = y[slot];
    nextYaw[slot] = yaw[slot];
    list[count] = slot;
    count += +(wakeTick[slot] <= tick);
  }
  return count;
}

function listWatching({ creatures }: Job, first: number, end: number, phase: number): number {
  const { watchPhase } = creatures.hot;
  const list = watching;
  let count = 0;
  for (let slot = first; slot < end; slot++) if (watchPhase[slot] === phase) list[count++] = slot;
  return count;
}

/** Touching the records together lets their cache misses overlap. */
function prefetchRecords({ creatures }: Job, count: number): void {
  const { words } = creatures.records;
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const at = woken[i] * RECORD_WORDS;
    sum ^= words[at] ^ words[at + 16] ^ words[at + 32];
  }
  sink[0] = sum;
}

function isAllStill({ creatures }: Job, first: number, end: number): boolean {
  const { state, traits } = creatures.hot;
  for (let slot = first; slot < end; slot++) {
    if (!isStill(state[slot]) || (traits[slot] !== 0 && state[slot] !== State.dead)) return false;
  }
  return true;
}

function isPlayerNear({ state, content }: Job, page: number): boolean {
  if (content.sleepDistance === null) return false;
  const { minX, minZ, maxX, maxZ } = state.pages.table;
  const half = (Math.max(maxX[page] - minX[page], maxZ[page] - minZ[page]) >> 1) + 2;
  const reach = half + Math.ceil(content.sleepDistance);
  const centreX = (minX[page] + maxX[page]) >> 1;
  const centreZ = (minZ[page] + maxZ[page]) >> 1;
  const { grid, table } = state.players;
  const count = grid.collect(centreX, centreZ, reach);
  for (let i = 0; i < count; i++) {
    const row = grid.found[i];
    if (Math.abs(table.x[row] - centreX) <= reach && Math.abs(table.z[row] - centreZ) <= reach) return true;
  }
  return false;
}
