/**
 * The first half of publish: brings up to date the portraits of the creatures that a player may see. A portrait is
 * stamped before it is changed, and marks are cleared last, so a job that is cut short can simply be run again.
 */
import { healthOf } from '../../shared/tables/creatures/health.ts';
import { PAGE_BITS } from '../../shared/tables/creatures/pages.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import * as portrait from '../../shared/tables/views/replicated-state.ts';
import { stripsAt } from '../../shared/tables/views/strips.ts';
import type { Views } from '../../shared/tables/views/views.ts';
import type { ThinkContext } from '../context/think-context.ts';

// The engine folds a module's own constants into its code, but looks up imported ones on every use.
const { WIDE, ID, X, Z, VELOCITY_X, VELOCITY_Z, WORDS, CHANGED_TICK, HEALTH, MAX_HEALTH } = portrait;
const { HALVES, Y, YAW, TEMPLATE, STATE } = portrait;

export function drawPages(ctx: ThinkContext, from: number, to: number): void {
  const views = ctx.state.views!;
  const { f64, marks, pages } = views.portraits;
  const { touched, moving } = marks;
  const stirring = ctx.creatures.motion.stepping.bits;
  for (let page = from; page < to; page++) {
    const count = isWatched(ctx, views, page) ? ctx.state.pages.table.count[page] : 0;
    const first = page << PAGE_BITS;
    const end = first + count;
    const drawnEnd = first + pages.drawn[page];
    for (let slot = end; slot < drawnEnd; slot++) f64[slot * WIDE + ID] = 0;
    for (let slot = drawnEnd; slot < end; slot++) views.portraits.touch(slot);
    for (let word = first >> 5; word << 5 < end; word++) {
      const inUse = end - (word << 5) < 32 ? ~(-1 << (end - (word << 5))) : -1;
      const healing = drawLives(ctx, views, word, touched[word] & inUse);
      drawMoves(ctx, views, word, (touched[word] | moving[word] | stirring[word]) & inUse);
      moving[word] = stirring[word];
      touched[word] = healing;
    }
    pages.drawn[page] = count;
  }
}

function isWatched({ state }: ThinkContext, { viewers, reach }: Views, page: number): boolean {
  const { count, minX, minZ, maxX, maxZ } = state.pages.table;
  if (count[page] === 0) return false;
  const { x, z } = state.players.table;
  const far = (Math.max(maxX[page] - minX[page], maxZ[page] - minZ[page]) >> 1) + 2 + reach;
  const centreX = (minX[page] + maxX[page]) >> 1;
  const centreZ = (minZ[page] + maxZ[page]) >> 1;
  const found = viewers.collect(centreX, centreZ, far);
  for (let i = 0; i < found; i++) {
    const row = viewers.found[i];
    if (Math.abs(x[row] - centreX) <= far && Math.abs(z[row] - centreZ) <= far) return true;
  }
  return false;
}

/** What seldom changes, and needs the record. Returns the slots whose health goes up by itself. */
function drawLives(ctx: ThinkContext, { portraits }: Views, word: number, slots: number): number {
  const { f64, i32, i16 } = portraits;
  const { hot } = ctx.creatures;
  let healing = 0;
  for (let bits = slots; bits !== 0;) {
    const bit = 31 - Math.clz32(bits);
    bits ^= 1 << bit;
    const slot = (word << 5) | bit;
    const creature = ctx.peer.select(slot);
    const state = hot.state[slot] === State.dormant ? State.asleep : hot.state[slot];
    const health = healthOf(ctx, creature);
    const maxHealth = ctx.content.templates[hot.template[slot]].health;
    if (state === State.returning) healing |= 1 << bit;
    if (
      f64[slot * WIDE + ID] === creature.id &&
      i32[slot * WORDS + HEALTH] === health &&
      i32[slot * WORDS + MAX_HEALTH] === maxHealth &&
      i16[slot * HALVES + STATE] === state &&
      (i16[slot * HALVES + TEMPLATE] & 0xffff) === hot.template[slot]
    )
      continue;
    i32[slot * WORDS + CHANGED_TICK] = ctx.tick;
    f64[slot * WIDE + ID] = creature.id;
    i32[slot * WORDS + HEALTH] = health;
    i32[slot * WORDS + MAX_HEALTH] = maxHealth;
    i16[slot * HALVES + STATE] = state;
    i16[slot * HALVES + TEMPLATE] = hot.template[slot];
  }
  return healing;
}

function drawMoves(
  { creatures, content, tick }: ThinkContext,
  { portraits, strips }: Views,
  word: number,
  slots: number,
): void {
  const { f64, i32, i16 } = portraits;
  const { x, y, z, yaw } = creatures.motion.now;
  const { stepX, stepZ } = creatures.motion.steps;
  const { filed } = strips.slots;
  const { tickRate } = content;
  const stamp = tick | 0;
  for (let bits = slots; bits !== 0;) {
    const bit = 31 - Math.clz32(bits & ((0 - bits) | 0));
    bits ^= 1 << bit;
    const slot = (word << 5) | bit;
    const at = slot * WIDE;
    // Adding zero gets rid of -0, which would compare equal and so linger.
    const newX = x[slot] + 0;
    const newZ = z[slot] + 0;
    const velocityX = stepX[slot] * tickRate + 0;
    const velocityZ = stepZ[slot] * tickRate + 0;
    const place = stripsAt(Math.floor(newX) | 0, Math.floor(newZ) | 0);
    if (filed[slot] !== place) strips.file(slot, place);
    if (
      f64[at + X] === newX &&
      f64[at + Z] === newZ &&
      f64[at + VELOCITY_X] === velocityX &&
      f64[at + VELOCITY_Z] === velocityZ &&
      i16[slot * HALVES + Y] === y[slot] &&
      i16[slot * HALVES + YAW] === yaw[slot]
    )
      continue;
    i32[slot * WORDS + CHANGED_TICK] = stamp;
    f64[at + X] = newX;
    f64[at + Z] = newZ;
    f64[at + VELOCITY_X] = velocityX;
    f64[at + VELOCITY_Z] = velocityZ;
    i16[slot * HALVES + Y] = y[slot];
    i16[slot * HALVES + YAW] = yaw[slot];
  }
}
