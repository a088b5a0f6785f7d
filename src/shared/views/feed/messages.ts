/** The second round of publish: each player's message, put together from the changes near it. */
import type { PublishScene, ReadableWorld } from '../../jobs/shared-state.ts';
import type { Nearby } from '../../tables/creatures/nearby.ts';
import type { Creature } from '../../tables/creatures/record.ts';
import { ChangeEntry, type Feeds, Filed } from '../../tables/views/feeds.ts';
import { RecordTag } from '../../wire/format.ts';
import { ByteWriter, MAX_NUMBER_BYTES } from '../../wire/writer.ts';
import { ChangeGrid, Role, ROW_ENTRY, ROW_SOURCE, ROW_WORDS } from './change-grid.ts';
import { entryAfter, prefetchCreatures, writeMidpoint } from './changes.ts';
import { WHOLE_CREATURE, writeCreature, writeEnd, writeHeader } from './encode.ts';

const out = new ByteWriter();
const grid = new ChangeGrid();
/** The feeds and the tick that the grid holds. */
const gridOf = new WeakMap<Feeds, number>();
let gridVersion = 0;
let gridTick = -1;

/** The anchor of the player in hand, and the one before, laid out as `Filed`. */
const anchor = new Float64Array(7);
const RADIUS_SQUARED = 6;
const midpoint = new Int32Array(3);

function isNear(words: Int32Array, at: number, anchorAt: number): boolean {
  const dx = words[at] - anchor[anchorAt];
  const dy = words[at + 1] - anchor[anchorAt + 1];
  const dz = words[at + 2] - anchor[anchorAt + 2];
  return dx * dx + dy * dy + dz * dz <= anchor[RADIUS_SQUARED];
}

export function writeMessages(scene: PublishScene, from: number, to: number): void {
  const { feeds } = scene.state.views!;
  const { subscribers } = feeds;
  const { tick } = scene.state.creatures.motion;
  if (gridOf.get(feeds) !== gridVersion || gridTick !== tick) {
    grid.fill(feeds);
    gridOf.set(feeds, ++gridVersion);
    gridTick = tick;
  }
  const creature = scene.state.creatures.at(0);
  out.end = 0;
  for (let turn = from; turn < to; turn++) {
    const row = subscribers.order[turn];
    if (subscribers.isRead[row] === 0) continue;
    const start = (subscribers.from[row] = out.end);
    const isFresh = subscribers.previousTick[row] < 0;
    takeAnchor(feeds, row);
    writeHeader(out, scene, isFresh ? null : subscribers.previousTick[row]);
    const headerEnd = out.end;
    const hasMoved = anchor[0] !== anchor[3] || anchor[1] !== anchor[4] || anchor[2] !== anchor[5];
    gather(scene, creature, row, Filed.x, hasMoved ? Role.new : Role.new | Role.old);
    if (hasMoved && !isFresh) gather(scene, creature, row, Filed.oldX, Role.old);
    if (hasMoved) writeCrossings(scene, creature, isFresh);
    const { words } = feeds.changes.streams.at(-1)!;
    for (let at = subscribers.firstEvent[row]; at >= 0; at = words[at + ChangeEntry.next]) copyRecord(words, at);
    if (out.end === headerEnd && !isFresh) out.end = start;
    else writeEnd(out);
    subscribers.to[row] = out.end;
    subscribers.job[row] = scene.jobNumber;
  }
  feeds.messages.put(scene.jobNumber, scene.taskIndex, out);
}

function takeAnchor({ subscribers, radius }: Feeds, row: number): void {
  anchor[Filed.x] = subscribers.x[row];
  anchor[Filed.y] = subscribers.y[row];
  anchor[Filed.z] = subscribers.z[row];
  anchor[Filed.oldX] = subscribers.oldX[row];
  anchor[Filed.oldY] = subscribers.oldY[row];
  anchor[Filed.oldZ] = subscribers.oldZ[row];
  anchor[RADIUS_SQUARED] = radius * radius;
}

function copyRecord(words: Int32Array, entry: number): void {
  out.copy(words, entry + ChangeEntry.words, words[entry + ChangeEntry.length]);
}

/** Writes the changes, in these roles, of the cells around one of the anchors. */
function gather(scene: ReadableWorld, creature: Creature, player: number, centre: number, roles: number): void {
  const { feeds } = scene.state.views!;
  const { streams } = feeds.changes;
  const { rows, starts, cellBits, sideBits } = grid;
  const reach = Math.ceil(feeds.radius) | 0;
  const mask = (1 << sideBits) - 1;
  const firstX = ((anchor[centre] | 0) - reach) >> cellBits;
  const firstZ = ((anchor[centre + 2] | 0) - reach) >> cellBits;
  const lastX = Math.min(((anchor[centre] | 0) + reach) >> cellBits, firstX + mask);
  const lastZ = Math.min(((anchor[centre + 2] | 0) + reach) >> cellBits, firstZ + mask);
  for (let z = firstZ; z <= lastZ; z++) {
    // The cells of a line lie side by side, up to where they wrap around.
    for (let x = firstX; x <= lastX; x = (x | mask) + 1) {
      const line = (z & mask) << sideBits;
      const end = starts[line + (Math.min(lastX, x | mask) & mask) + 1];
      for (let row = starts[line + (x & mask)]; row < end; row += ROW_WORDS) {
        const isIn = isNear(rows, row, 0);
        const wasIn = isNear(rows, row + Filed.oldX, Filed.oldX);
        if ((rows[row + ROW_SOURCE] & roles & (isIn ? Role.new : wasIn ? Role.old : 0)) === 0) continue;
        const { words } = streams[rows[row + ROW_SOURCE] >> Role.bits];
        const entry = rows[row + ROW_ENTRY];
        const slot = words[entry + ChangeEntry.slot];
        if (slot < 0) {
          // An event, or a creature that has gone.
          if (words[entry + ChangeEntry.player] !== player) copyRecord(words, entry);
        } else if (!isIn) writeLeave(creature.select(slot));
        else if (wasIn) copyRecord(words, entry);
        else writeCreature(out, scene, creature.select(slot), WHOLE_CREATURE);
      }
    }
  }
}

function writeLeave({ id }: Creature): void {
  out.expect(1 + MAX_NUMBER_BYTES);
  out.byte(RecordTag.leave);
  out.number(id);
}

/** The creatures that have not changed, and that the anchor's move has brought in or left behind. */
function writeCrossings(scene: PublishScene, creature: Creature, isFresh: boolean): void {
  const { nearby } = scene;
  const { feeds } = scene.state.views!;
  const reach = Math.ceil(feeds.radius) | 0;
  const [x, z, oldX, oldZ] = [anchor[0] | 0, anchor[2] | 0, anchor[Filed.oldX] | 0, anchor[Filed.oldX + 2] | 0];
  const isShort = !isFresh && Math.abs(x - oldX) + Math.abs(z - oldZ) < reach;
  if (isShort) return writeFound(scene, creature, findAround(nearby, x, z, oldX, oldZ, reach), Role.new | Role.old);
  writeFound(scene, creature, findAround(nearby, x, z, x, z, reach), Role.new);
  if (!isFresh) writeFound(scene, creature, findAround(nearby, oldX, oldZ, oldX, oldZ, reach), Role.old);
}

/** Puts in `nearby.found` those whose midpoints may be within `reach` of the box that two anchors span. Returns how many. */
function findAround(nearby: Nearby, x: number, z: number, otherX: number, otherZ: number, reach: number): number {
  const minX = Math.min(x, otherX) - reach;
  const minZ = Math.min(z, otherZ) - reach;
  return nearby.candidates(minX, minZ, Math.max(x, otherX) + reach, Math.max(z, otherZ) + reach, 0, 1);
}

function writeFound(scene: PublishScene, creature: Creature, count: number, roles: number): void {
  const { words } = scene.state.views!.feeds.filed;
  const { found } = scene.nearby;
  const stamp = scene.state.creatures.motion.tick | 0;
  let crossing = 0;
  for (let i = 0; i < count; i++) {
    const at = found[i] * Filed.words;
    found[crossing] = found[i];
    crossing += (+isNear(words, at, 0) ^ +isNear(words, at, Filed.oldX)) & +(words[at + Filed.stamp] !== stamp);
  }
  prefetchCreatures(scene, found, 0, crossing);
  for (let i = 0; i < crossing; i++) {
    const isIn = isNear(words, found[i] * Filed.words, Filed.x);
    if ((roles & (isIn ? Role.new : Role.old)) === 0) continue;
    if (isIn) writeCreature(out, scene, creature.select(found[i]), WHOLE_CREATURE);
    else writeLeave(creature.select(found[i]));
  }
}

/**
 * A message that starts a client afresh, from the creatures as they stand. `centre` is an anchor, and `events` holds the
 * entries of the last tick's events. It is for the main thread, and is safe while jobs run.
 */
export function fullMessage(
  scene: ReadableWorld,
  nearby: Nearby,
  centre: readonly number[],
  player: number,
  events: Int32Array,
): Uint8Array {
  const { radius } = scene.state.views!.feeds;
  const reach = Math.ceil(radius);
  const [x, , z] = centre;
  const creature = scene.state.creatures.at(0);
  anchor.set(centre);
  anchor[RADIUS_SQUARED] = radius * radius;
  out.end = 0;
  writeHeader(out, scene, null);
  const count = findAround(nearby, x, z, x, z, reach);
  for (const slot of nearby.found.subarray(0, count)) {
    writeMidpoint(scene, slot, midpoint, 0);
    if (isNear(midpoint, 0, Filed.x)) writeCreature(out, scene, creature.select(slot), WHOLE_CREATURE);
  }
  for (let at = 0; at < events.length; at = entryAfter(events, at)) {
    if (events[at + ChangeEntry.player] === player || isNear(events, at, Filed.x)) copyRecord(events, at);
  }
  writeEnd(out);
  return out.bytes.slice(0, out.end);
}
