/** The main thread's part in `world.feed`. Its cost follows players and events. */
import type { Subscriber, ViewState } from '../../state/view-state.ts';
import { prefetched } from '../../../shared/base/prefetch.ts';
import type { Located } from '../../../shared/base/geometry.ts';
import { LEG_WORDS } from '../../../shared/motion/leg-list.ts';
import { PAGE_SLOTS } from '../../../shared/tables/creatures/pages.ts';
import { Filed, NO_ANCHOR, Y_BIAS } from '../../../shared/tables/views/feeds.ts';
import { beginEntry, endEntry, writeMidpoint } from '../../../shared/views/feed/changes.ts';
import { writeEvent } from '../../../shared/views/feed/encode.ts';
import { fullMessage } from '../../../shared/views/feed/messages.ts';
import { type FeedEventType, RecordTag } from '../../../shared/wire/format.ts';
import { ByteWriter, MAX_NUMBER_BYTES } from '../../../shared/wire/writer.ts';
import { locate } from '../../content/schema/positions.ts';
import type { EventOf, WorldEvent } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';

/** Changes go on being encoded for this long after the last read, since to start again takes a look at every creature. */
const LINGER_TICKS = 100;
const LEAD_SHARE = 0.9;
const REORDER_TICKS = 256;
const NOTHING = new ArrayBuffer(0);

const out = new ByteWriter();

export function readFeed(sim: Sim, key: string, isFull: boolean, isTicking: boolean): Uint8Array | undefined {
  const { state, viewState, roster } = sim;
  if (!state.views) throw new Error('feed() needs the viewRadius option');
  const known = findSubscriber(viewState, key);
  if (known?.tick === viewState.tick && known.isInStep && !isFull) {
    known.readTick = known.tick;
    return new Uint8Array(known.buffer, known.from, known.to - known.from);
  }
  viewState.hasReadFeed = true;
  const player = roster.byKey.get(key);
  if (!player) return undefined;
  // During a tick and after a reload, the world has changes that have not been published, so the next message is full too.
  const isPublished = !isTicking && (viewState.feedContent ??= sim.content) === sim.content;
  // Other clients of this player may be following the changes, so it keeps its anchor.
  const hasAnchor = isPublished && known?.player === player && known.isInStep && known.tick === viewState.tick;
  const { x, y, z } = state.views.feeds.subscribers;
  const anchor = hasAnchor ? [x[player.row], y[player.row], z[player.row]] : anchorAt(roster.position(player));
  const events = isTicking ? new Int32Array(0) : (viewState.eventEntries ??= encodeEvents(sim, viewState.events, null));
  const message = fullMessage(sim, sim.regions.nearby, anchor, player.row, events);
  const tick = state.creatures.motion.tick;
  if (hasAnchor) known.readTick = tick;
  else {
    const buffer = message.buffer.slice(0) as ArrayBuffer;
    if (known) unsubscribe(viewState, known);
    viewState.subscribers.set(key, {
      player,
      key,
      row: player.row,
      readTick: tick,
      isInStep: isPublished,
      tick,
      buffer,
      from: 0,
      to: message.length,
      next: null,
    });
    if (isPublished) subscribe(sim, player.row, anchor);
  }
  return message;
}

function findSubscriber(viewState: ViewState, key: string): Subscriber | null {
  const { lastRead, subscribers } = viewState;
  const expected = lastRead?.next;
  if (expected?.isInStep && expected.key === key) return (viewState.lastRead = expected);
  const found = subscribers.get(key) ?? null;
  if (lastRead) lastRead.next = found;
  return (viewState.lastRead = found);
}

/** Another subscriber's `next` may still name it. */
function unsubscribe({ subscribers }: ViewState, subscriber: Subscriber): void {
  subscribers.delete(subscriber.key);
  subscriber.isInStep = false;
  subscriber.next = null;
}

const anchorAt = ({ x, y, z }: Located): number[] => [Math.round(x), Math.round(y) + Y_BIAS, Math.round(z)];

function subscribe(sim: Sim, row: number, anchor: number[]): void {
  const { subscribers } = sim.state.views!.feeds;
  sim.state.memory.reserve(subscribers, row + 1);
  [subscribers.x[row], subscribers.y[row], subscribers.z[row]] = anchor;
  subscribers.previousTick[row] = sim.state.creatures.motion.tick;
  // A restored world has not published yet.
  sim.viewState.tick = sim.state.creatures.motion.tick;
  keepFiling(sim, sim.tick);
}

/** Makes sure that creatures' midpoints are kept, from this tick on. */
function keepFiling(sim: Sim, tick: number): void {
  const { state, viewState, regions } = sim;
  const { filed } = state.views!.feeds;
  if (tick > viewState.feedsUntilTick) {
    state.memory.reserve(filed, Math.max(1, regions.pageCount) * PAGE_SLOTS * Filed.words);
    for (const slot of regions.slots()) writeMidpoint(sim, slot, filed.words, slot * Filed.words);
  }
  viewState.feedsUntilTick = tick + LINGER_TICKS;
}

/** Drops the players whose last message was not read, and moves the anchors of the rest. Returns whether jobs are needed. */
export function prepareFeeds(sim: Sim): boolean {
  const { state, viewState, roster } = sim;
  const { subscribers, slack } = state.views!.feeds;
  const tick = sim.tick - 1;
  if (viewState.subscribers.size === 0 && tick > viewState.feedsUntilTick) return false;
  state.memory.reserve(subscribers, roster.rowCount);
  const { isRead, previousTick, firstEvent, x, y, z, oldX, oldY, oldZ } = subscribers;
  const at = roster.table;
  isRead.fill(0);
  for (const subscriber of viewState.subscribers.values()) {
    const { player, row, isInStep } = subscriber;
    // The last tick's message may yet be read, until this tick ends.
    if (roster.byRow[row] !== player || subscriber.readTick < tick - 2) {
      unsubscribe(viewState, subscriber);
      continue;
    }
    isRead[row] = 1;
    firstEvent[row] = -1;
    oldX[row] = x[row];
    oldY[row] = isInStep ? y[row] : NO_ANCHOR;
    oldZ[row] = z[row];
    if (!isInStep) previousTick[row] = -1;
    const dx = at.x[row] - x[row];
    const dy = at.y[row] + Y_BIAS - y[row];
    const dz = at.z[row] - z[row];
    const gap = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (isInStep && gap <= slack) continue;
    // One who has walked here is likely to walk on, so its anchor is put ahead of it, and lasts twice as long.
    const lead = isInStep && gap < slack * 2 ? Math.max(0, slack * LEAD_SHARE - 1) / gap : 0;
    x[row] = Math.round(at.x[row] + dx * lead);
    y[row] = Math.round(at.y[row]) + Y_BIAS;
    z[row] = Math.round(at.z[row] + dz * lead);
  }
  if (viewState.subscribers.size > 0) keepFiling(sim, tick);
  orderSubscribers(sim);
  return true;
}

/** Neighbours are told of the same changes, so one finds in the cache what the other has read. */
function orderSubscribers({ state, viewState, roster: { rowCount, table }, tick }: Sim): void {
  const { order } = state.views!.feeds.subscribers;
  const isDue = tick % REORDER_TICKS === 0 || rowCount > viewState.orderedRows * 2;
  for (; viewState.orderedRows < rowCount; viewState.orderedRows++)
    order[viewState.orderedRows] = viewState.orderedRows;
  if (!isDue) return;
  const keys = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    keys[row] = ((((table.z[row] >> 7) & 1023) << 15) | ((table.x[row] >> 5) & 32_767)) * rowCount + row;
  }
  keys.sort().forEach((key, turn) => (order[turn] = key % rowCount));
}

/** Adds to the tick's changes its events and the creatures that have gone. Returns the entries of the events. */
export function postMainChanges(sim: Sim, events: readonly WorldEvent[], job: number): Int32Array {
  const { changes, subscribers } = sim.state.views!.feeds;
  const entries = encodeEvents(sim, events, subscribers.firstEvent);
  for (const [id, midpoint] of sim.viewState.departures) {
    const at = beginEntry(out, -1, -1, -1);
    out.words.fill(0, at, at + Filed.oldX).set(midpoint, at + Filed.oldX);
    out.expect(1 + MAX_NUMBER_BYTES);
    out.byte(RecordTag.leave);
    out.number(id);
    endEntry(out, at);
  }
  changes.put(job, changes.streams.length - 1, out);
  return entries;
}

/** Of each event's creature, or -1. In loops of their own, so that the cache misses overlap. */
function slotsOf({ state: { creatures } }: Sim, events: readonly WorldEvent[]): Int32Array {
  const slots = new Int32Array(events.length);
  const { words } = creatures.motion.legs;
  const { state } = creatures.hot;
  for (let i = 0; i < events.length; i++) {
    const { creature } = events[i] as { creature?: number | null };
    slots[i] = creature ? creatures.slotById.get(creature) : -1;
  }
  for (const slot of slots) if (slot >= 0) prefetched(words[slot * LEG_WORDS] ^ state[slot]);
  return slots;
}

/** An event is seen from wherever its creature is. A player is also told of its own, and of what is aimed at it. */
function encodeEvents(sim: Sim, events: readonly WorldEvent[], firstEvent: Int32Array | null): Int32Array {
  const { roster, viewState } = sim;
  out.end = 0;
  const slots = slotsOf(sim, events);
  for (let i = 0; i < events.length; i++) {
    const event = events[i] as EventOf<FeedEventType>;
    // An effect on a creature has a `player` too, which is null.
    const isPrivate = 'player' in event && (event.player !== null || event.type === 'loot');
    const concerned = isPrivate ? event.player : 'target' in event ? event.target : 'by' in event ? event.by : null;
    const row = typeof concerned === 'string' ? (roster.byKey.get(concerned)?.row ?? -1) : -1;
    const at = beginEntry(out, -1, row, firstEvent && row >= 0 ? firstEvent[row] : -1);
    if (firstEvent && row >= 0) firstEvent[row] = at;
    const id = !isPrivate && 'creature' in event ? event.creature : null;
    const slot = id === null ? -1 : slots[i];
    for (let word = 0; word < Filed.stamp; word++) out.words[at + word] = 0;
    // Ground that burns is seen from where it lies.
    if ('spell' in event && 'at' in event) out.words.set(anchorAt(locate(event.at)), at);
    else if (slot >= 0) writeMidpoint(sim, slot, out.words, at);
    else if (id !== null) out.words.set(viewState.departures.get(id) ?? [], at);
    writeEvent(out, event);
    endEntry(out, at);
  }
  return out.words.slice(0, out.end >> 2);
}

/** Copies the messages out of shared memory, so that they are the host's to keep. */
export function collectMessages({ state, viewState, tick: next }: Sim): void {
  const { subscribers, messages } = state.views!.feeds;
  const { task, from, to } = messages.jobs;
  const tick = next - 1;
  const buffers = Array.from({ length: messages.count }, (_, job) =>
    from[job] === to[job] ? NOTHING : messages.streams[task[job]].words.slice(from[job], to[job]).buffer,
  );
  for (const subscriber of viewState.subscribers.values()) {
    const { row } = subscriber;
    const isFresh = subscribers.previousTick[row] < 0;
    // One whose last message was not read, or who was given a full one just now, must start afresh.
    if (subscribers.isRead[row] !== 1 || (!isFresh && (!subscriber.isInStep || subscriber.readTick !== tick - 1))) {
      subscriber.isInStep = false;
      continue;
    }
    subscriber.isInStep = true;
    subscriber.tick = tick;
    subscriber.buffer = buffers[subscribers.job[row]];
    subscriber.from = subscribers.from[row];
    subscriber.to = subscribers.to[row];
    if (subscriber.to > subscriber.from) subscribers.previousTick[row] = tick;
  }
}
