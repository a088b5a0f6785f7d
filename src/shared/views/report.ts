/**
 * The second round of publish: writes each player's view. It reads only what is shown and the last tick's views, and what
 * it writes counts only once its job is done, so a job that is cut short can simply be run again.
 */
import { HALF_TURN } from '../base/geometry.ts';
import type { PublishScene } from '../jobs/shared-state.ts';
import { VIEW_STRIDE, ViewField } from '../tables/views/buffers.ts';
import { ViewQuery } from './query.ts';
import {
  HALVES,
  HEALTH,
  ID,
  type ShownCreatures,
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

// A power of two divides exactly, so this gives the bits that `world.creature` does.
const RADIANS = Math.PI / HALF_TURN;

const queries = new WeakMap<Views, ViewQuery>();
let enteredSlots = new Int32Array(256);

export function reportViews(scene: PublishScene, from: number, to: number): void {
  const { memory, players } = scene.state;
  const views = scene.state.views!;
  if (!queries.has(views)) queries.set(views, new ViewQuery(scene.state, views));
  const query = queries.get(views)!;
  const before = views.buffersFor(scene.moment.tick + 1);
  const buffers = views.buffersFor(scene.moment.tick);
  const { index } = buffers;
  const members = buffers.members[scene.taskIndex];
  const news = buffers.news[scene.taskIndex];
  let membersEnd = members.header[0];
  let newsEnd = news.header[0];
  for (let row = from; row < to; row++) {
    if (players.table.serial[row] === 0) continue;
    const rowBefore = index.rowBefore[row];
    const old = before.members[rowBefore < 0 ? 0 : before.index.taskIndex[rowBefore]].values;
    const oldFrom = rowBefore < 0 ? 0 : before.index.membersFrom[rowBefore];
    const oldTo = rowBefore < 0 ? 0 : before.index.membersTo[rowBefore];
    index.taskIndex[row] = scene.taskIndex;
    index.membersFrom[row] = membersEnd;

    query.begin(row);
    if (index.isNew[row] === 1) {
      query.search();
      query.forget(old, oldFrom, oldTo);
    } else {
      memory.reserve(members, membersEnd + oldTo - oldFrom);
      membersEnd = query.review(old, oldFrom, oldTo, members.values, membersEnd, scene.moment.tick | 0);
      query.search();
    }

    const { changedCount, enteredCount, leftCount } = query;
    memory.reserve(members, membersEnd + enteredCount * 2);
    mergeEntered(scene, query, members.values, index.membersFrom[row], membersEnd);
    index.membersTo[row] = membersEnd += enteredCount * 2;

    memory.reserve(news, newsEnd + (changedCount + enteredCount) * VIEW_STRIDE + leftCount);
    index.changedFrom[row] = newsEnd;
    index.enteredFrom[row] = newsEnd = pack(views.shown, query.changed, changedCount, news.values, newsEnd);
    index.leftFrom[row] = newsEnd = pack(views.shown, enteredSlots, enteredCount, news.values, newsEnd);
    for (let i = 0; i < leftCount; i++) news.values[newsEnd++] = query.left[i];
    index.leftTo[row] = newsEnd;
  }
  members.header[0] = membersEnd;
  news.header[0] = newsEnd;
}

/** Merges those that entered into the members, from the back, and leaves their slots in `enteredSlots`. */
function mergeEntered(
  scene: PublishScene,
  { entered, enteredCount }: ViewQuery,
  members: Float64Array,
  from: number,
  to: number,
): void {
  if (enteredSlots.length < enteredCount) enteredSlots = new Int32Array(enteredCount * 2);
  let end = to;
  for (let i = enteredCount - 1; i >= 0; i--) {
    for (; end > from && members[end - 2] > entered[i]; end -= 2) {
      members[end + i * 2] = members[end - 2];
      members[end + i * 2 + 1] = members[end - 1];
    }
    members[end + i * 2] = entered[i];
    members[end + i * 2 + 1] = enteredSlots[i] = scene.state.creatures.slotById.get(entered[i]);
  }
}

function pack(from: ShownCreatures, slots: Int32Array, count: number, into: Float64Array, start: number): number {
  const { f64, f32, i32, i16 } = from;
  let at = start;
  for (let i = 0; i < count; i++, at += VIEW_STRIDE) {
    const slot = slots[i];
    into[at + ViewField.id] = f64[slot * WIDE + ID];
    into[at + ViewField.x] = f64[slot * WIDE + X];
    into[at + ViewField.y] = f32[slot * WORDS + Y];
    into[at + ViewField.z] = f64[slot * WIDE + Z];
    into[at + ViewField.yaw] = i16[slot * HALVES + YAW] * RADIANS;
    into[at + ViewField.velocityX] = f64[slot * WIDE + VELOCITY_X];
    into[at + ViewField.velocityZ] = f64[slot * WIDE + VELOCITY_Z];
    into[at + ViewField.health] = i32[slot * WORDS + HEALTH];
    into[at + ViewField.state] = i16[slot * HALVES + STATE];
    into[at + ViewField.template] = i16[slot * HALVES + TEMPLATE] & 0xffff;
  }
  return at;
}
