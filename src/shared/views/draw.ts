/**
 * The first round of publish: brings up to date what is shown of the creatures that a player may see. Each is stamped
 * before it is changed, so a job that is cut short can simply be run again.
 */
import { Point } from '../base/geometry.ts';
import type { PublishScene, ReadableWorld } from '../jobs/shared-state.ts';
import { Leg } from '../motion/leg.ts';
import { Change, targetRow } from '../tables/creatures/codes.ts';
import { healthOf } from '../tables/creatures/health.ts';
import { cellOf } from '../motion/motion.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../tables/creatures/pages.ts';
import type { Creature } from '../tables/creatures/record.ts';
import { isAttackable, State } from '../tables/creatures/states.ts';
import {
  CHANGED_TICK,
  HALVES,
  HEALTH,
  ID,
  MAX_HEALTH,
  MOVED_SLOT,
  MOVING,
  STATE,
  TEMPLATE,
  VELOCITY_X,
  VELOCITY_Z,
  WIDE,
  WORDS,
  X,
  Y,
  YAW,
  Z,
} from '../tables/views/shown.ts';
import type { Views } from '../tables/views/views.ts';

const walkers = new Int32Array(PAGE_SLOTS);
const leg = new Leg();
const now = new Point();
const before = new Point();

export function drawPages(scene: PublishScene, from: number, to: number): void {
  const { creatures } = scene.state;
  const views = scene.state.views!;
  const { f64, slots, pages, strips } = views.shown;
  const { isStale } = slots;
  const { changes } = creatures.hot;
  const creature = creatures.at(0);
  for (let page = from; page < to; page++) {
    const count = isWatched(scene, views, page) ? scene.state.pages.table.count[page] : 0;
    const first = page << PAGE_BITS;
    const end = first + count;
    const drawnEnd = first + pages.drawn[page];
    for (let slot = end; slot < drawnEnd; slot++) f64[slot * WIDE + ID] = 0;
    let walking = 0;
    for (let slot = first; slot < end; slot++) {
      if (changes[slot] === 0 && isStale[slot] !== MOVED_SLOT && slot < drawnEnd) {
        walkers[walking] = slot;
        walking += isStale[slot];
        continue;
      }
      if (changes[slot] > Change.leg || isStale[slot] === MOVED_SLOT || slot >= drawnEnd)
        drawStatus(scene, views, creature.select(slot));
      isStale[slot] = drawMotion(scene, views, slot) ? MOVING : 0;
    }
    drawWalkers(scene, views, walking);
    if (count > 0) strips.fill(page, count, slots.cell);
    pages.drawn[page] = count;
  }
}

/** Those that are still on the leg that they were on. They are most of the work, and need no comparing. */
function drawWalkers(scene: ReadableWorld, views: Views, count: number): void {
  const { f64, f32, i32, slots } = views.shown;
  const { motion } = scene.state.creatures;
  const { tickRate } = scene.content;
  const stamp = scene.moment.tick | 0;
  for (let i = 0; i < count; i++) {
    const slot = walkers[i];
    const at = slot * WIDE;
    const steps = (motion.tick - motion.legOf(slot, leg).startTick) | 0;
    // A job that is run again has already moved some of them.
    if (steps < 1 || steps > leg.ticks || i32[slot * WORDS + CHANGED_TICK] === stamp || leg.fromX === leg.toX) {
      slots.isStale[slot] = drawMotion(scene, views, slot) ? MOVING : 0;
      continue;
    }
    leg.positionAfter(steps, now);
    i32[slot * WORDS + CHANGED_TICK] = stamp;
    f64[at + VELOCITY_X] = (now.x - f64[at + X]) * tickRate + 0;
    f64[at + VELOCITY_Z] = (now.z - f64[at + Z]) * tickRate + 0;
    f64[at + X] = now.x + 0;
    f64[at + Z] = now.z + 0;
    f32[slot * WORDS + Y] = now.y;
    slots.cell[slot] = cellOf(Math.floor(now.x) | 0, Math.floor(now.z) | 0);
  }
}

function isWatched({ state: { pages } }: ReadableWorld, { viewers, reach }: Views, page: number): boolean {
  return pages.table.count[page] > 0 && pages.isNear(page, viewers, reach);
}

/** What seldom changes, and needs the record. */
function drawStatus(scene: ReadableWorld, { shown }: Views, creature: Creature): void {
  const { f64, i32, i16, fights } = shown;
  const { hot } = scene.state.creatures;
  const { slot } = creature;
  const state = hot.state[slot] === State.dormant ? State.asleep : hot.state[slot];
  const health = healthOf(scene, creature);
  const maxHealth = scene.content.templates[hot.template[slot]].health;
  const target = targetShown(scene, creature);
  if (
    (hot.changes[slot] & Change.effects) === 0 &&
    fights.target[slot] === target &&
    fights.castEndsTick[slot] === creature.castEndsTick &&
    f64[slot * WIDE + ID] === creature.id &&
    i32[slot * WORDS + HEALTH] === health &&
    i32[slot * WORDS + MAX_HEALTH] === maxHealth &&
    i16[slot * HALVES + STATE] === state &&
    (i16[slot * HALVES + TEMPLATE] & 0xffff) === hot.template[slot]
  )
    return;
  i32[slot * WORDS + CHANGED_TICK] = scene.moment.tick;
  f64[slot * WIDE + ID] = creature.id;
  i32[slot * WORDS + HEALTH] = health;
  i32[slot * WORDS + MAX_HEALTH] = maxHealth;
  i16[slot * HALVES + STATE] = state;
  i16[slot * HALVES + TEMPLATE] = hot.template[slot];
  fights.target[slot] = target;
  fights.castEndsTick[slot] = creature.castEndsTick;
}

function targetShown({ state: { creatures, players } }: ReadableWorld, { target, targetLife }: Creature): number {
  if (target < 0) return players.table.life[targetRow(target)] === targetLife ? -targetLife : 0;
  const slot = target === 0 ? -1 : creatures.slotById.get(target);
  return slot >= 0 && isAttackable(creatures.hot.state[slot]) ? target : 0;
}

/** Returns whether it has just taken a step. */
function drawMotion({ state, content, moment }: ReadableWorld, { shown }: Views, slot: number): boolean {
  const { f64, f32, i32, i16 } = shown;
  const { motion } = state.creatures;
  const at = slot * WIDE;
  motion.legOf(slot, leg).positionAt(motion.tick, now);
  leg.positionAt(motion.tick - 1, before);
  shown.slots.cell[slot] = cellOf(Math.floor(now.x) | 0, Math.floor(now.z) | 0);
  // Adding zero gets rid of -0, which would compare equal and so linger.
  const velocityX = (now.x - before.x) * content.tickRate + 0;
  const velocityZ = (now.z - before.z) * content.tickRate + 0;
  if (
    f64[at + X] !== now.x ||
    f64[at + Z] !== now.z ||
    f64[at + VELOCITY_X] !== velocityX ||
    f64[at + VELOCITY_Z] !== velocityZ ||
    f32[slot * WORDS + Y] !== Math.fround(now.y) ||
    i16[slot * HALVES + YAW] !== leg.yaw
  ) {
    i32[slot * WORDS + CHANGED_TICK] = moment.tick;
    f64[at + X] = now.x + 0;
    f64[at + Z] = now.z + 0;
    f64[at + VELOCITY_X] = velocityX;
    f64[at + VELOCITY_Z] = velocityZ;
    f32[slot * WORDS + Y] = now.y;
    i16[slot * HALVES + YAW] = leg.yaw;
  }
  return leg.ticks > 0 && leg.endTick >= motion.tick;
}
