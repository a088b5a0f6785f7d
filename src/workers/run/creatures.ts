/** The per-creature loop. A few pages are swept in short passes, each of which does one thing to all that need it. */
import { prefetched } from '../../shared/base/prefetch.ts';
import { LEG_WORDS } from '../../shared/motion/leg-list.ts';
import { fileThinker, listDue } from '../../shared/tables/creatures/due.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../../shared/tables/creatures/pages.ts';
import { RECORD_WORDS } from '../../shared/tables/creatures/record.ts';
import { isStill, State } from '../../shared/tables/creatures/states.ts';
import { perceive } from '../ai/perceive.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { think } from './think.ts';

/** One page has too few creatures awake to keep the memory system busy. */
const BATCH_PAGES = 8;

const batch = new Int32Array(BATCH_PAGES);
const woken = new Int32Array(PAGE_SLOTS * BATCH_PAGES);
const looking = new Int32Array(PAGE_SLOTS * BATCH_PAGES);
/** Where each byte of a word, from the lowest, lies in memory. */
const BYTE_PLACES = new Uint8Array(Int32Array.of(0x0302_0100).buffer);

export function runPages(ctx: ThinkContext, from: number, to: number): void {
  const { count, quiet } = ctx.state.pages.table;
  let pages = 0;
  for (let page = from; page < to; page++) {
    if (count[page] === 0 || (quiet[page] === 1 && !isPlayerNear(ctx, page))) continue;
    batch[pages++] = page;
    if (pages < BATCH_PAGES) continue;
    sweep(ctx, pages);
    pages = 0;
  }
  if (pages > 0) sweep(ctx, pages);
}

function sweep(ctx: ThinkContext, pages: number): void {
  const { count, quiet } = ctx.state.pages.table;
  const { hasTurned } = ctx.state.players.turns;
  const watchPhase = ctx.tick % ctx.content.pollTicks;
  const intentsBefore = ctx.intents.end;
  let wokenCount = 0;
  let wakeful = 0;
  for (let i = 0; i < pages; i++) {
    const before = wokenCount;
    wokenCount = listDue(ctx.creatures, ctx.state.pages, hasTurned, ctx.tick, batch[i], woken, wokenCount);
    if (wokenCount > before) wakeful |= 1 << i;
  }
  let lookingCount = 0;
  for (let i = 0; i < pages; i++) {
    const first = batch[i] << PAGE_BITS;
    lookingCount = listLooking(ctx, first, first + count[batch[i]], watchPhase, lookingCount);
  }
  prefetch(ctx, wokenCount, lookingCount);
  for (let i = 0; i < lookingCount; i++) perceive(ctx, looking[i]);
  for (let i = 0; i < wokenCount; i++) think(ctx, woken[i]);
  for (let i = 0; i < wokenCount; i++) fileThinker(ctx.creatures, ctx.state.pages, woken[i], ctx.tick);
  for (let i = 0; i < pages; i++) {
    const page = batch[i];
    const first = page << PAGE_BITS;
    const end = first + count[page];
    // Only a sweep that changed nothing may mark it, since a job that is run again would skip the page.
    const isUnchanged = (wakeful & (1 << i)) === 0 && ctx.intents.end === intentsBefore;
    if (isUnchanged && isAllStill(ctx, first, end)) quiet[page] = 1;
  }
}

/** Compares four phases at a time. */
function listLooking(ctx: ThinkContext, first: number, end: number, phase: number, listed: number): number {
  let count = listed;
  const words = ctx.creatures.watchPhaseWords;
  const pattern = Math.imul(phase, 0x0101_0101);
  for (let slot = first; slot < end; slot += 4) {
    const differences = words[slot >> 2] ^ pattern;
    // The top bit of each byte that is zero.
    let matches = ~(((differences & 0x7f7f_7f7f) + 0x7f7f_7f7f) | differences | 0x7f7f_7f7f);
    while (matches !== 0) {
      const bit = 31 - Math.clz32(matches);
      matches ^= 1 << bit;
      if (slot + BYTE_PLACES[bit >> 3] < end) looking[count++] = slot + BYTE_PLACES[bit >> 3];
    }
  }
  return count;
}

/** Touching what they are about to read, all together, lets the cache misses overlap. */
function prefetch({ creatures }: ThinkContext, count: number, lookingCount: number): void {
  const { words } = creatures.records;
  const legs = creatures.motion.legs.words;
  const { state, template, traits, claim, tags } = creatures.hot;
  let sum = 0;
  for (let i = 0; i < lookingCount; i++) {
    const slot = looking[i];
    sum ^= legs[slot * LEG_WORDS] ^ state[slot] ^ template[slot] ^ traits[slot];
  }
  for (let i = 0; i < count; i++) {
    const slot = woken[i];
    const at = slot * RECORD_WORDS;
    sum ^=
      words[at] ^
      words[at + 16] ^
      words[at + 32] ^
      words[at + 48] ^
      legs[slot * LEG_WORDS] ^
      state[slot] ^
      template[slot] ^
      traits[slot] ^
      claim[slot] ^
      tags[slot];
  }
  prefetched(sum);
}

function isAllStill({ creatures }: ThinkContext, first: number, end: number): boolean {
  const { state, traits } = creatures.hot;
  for (let slot = first; slot < end; slot++) {
    if (!isStill(state[slot]) || (traits[slot] !== 0 && state[slot] !== State.dead)) return false;
  }
  return true;
}

function isPlayerNear({ state, content: { sleepDistance } }: ThinkContext, page: number): boolean {
  return sleepDistance !== null && state.pages.isNear(page, state.players.grid, Math.ceil(sleepDistance));
}
