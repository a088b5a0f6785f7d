// Not vitest's `expect`, since `npm run simulate` uses this too.
import assert from 'node:assert/strict';
import { createMirror, type FeedEvent, type Mirror } from '../../../../dist/client.js';
import type { CreatureInfo, PlayerInfo, TickResult, World, WorldEvent } from '../../../../dist/index.js';
import { FEED_EVENTS } from '../../../../dist/shared/wire/format.js';
import { diceOf } from '../../../simulation/dice.ts';

const gap = (a: readonly number[], b: readonly number[]) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
const groundGap = (a: readonly number[], b: readonly number[]) =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[2] - b[2]));
const isFull = (bytes: Uint8Array) => bytes.length > 0 && bytes[bytes.findIndex((b, i) => i > 1 && b < 128) + 1] === 0;

/** An event's field as a client is told it. */
function onWire(name: string, value) {
  const length = (blocks: number) => Math.round(blocks * 64) / 64 + 0;
  return name === 'at' ? value.map(length) : name === 'radius' ? length(value) : (value ?? null);
}

/** Clients that know only what their feeds tell them, of a host that now and then misses a tick or has one reconnect. */
export function watchMirrors(radius: number, seed: string) {
  const { chance, pick } = diceOf(`${seed} mirrors`);
  const limit = radius * 2 + 16;
  /** A player may have two clients at once. */
  const clients = new Map<string, Mirror[]>();
  const unread = new Set<string>();
  const tally = { held: 0, empty: 0, full: 0, teleports: 0, casts: 0, regaining: 0, events: new Set<string>() };
  let before = new Map<number, CreatureInfo>();
  let now = before;
  let lastWorld: World | undefined;
  let parked = new Set<number>();

  function checkCreatures(mirror: Mirror, { at }: PlayerInfo, tick: number, walked: Set<number>) {
    for (const { id, at: place } of now.values())
      if (!mirror.creatures.has(id) && gap(place, at) <= radius) assert.fail(`creature ${id} is missing`);
    for (const [id, held] of mirror.creatures) {
      const real = now.get(id);
      assert(real && gap(real.at, at) <= limit, `creature ${id} should have left`);
      const { template, health, maxHealth, state, target, casting } = real;
      const expected = { id, template, health, maxHealth, state, target, casting };
      const effects = real.effects.map(({ name }) => name);
      // The slow comparison is only for those that may differ.
      if (
        Object.keys(expected).some((name) => held[name] !== expected[name]) ||
        held.effects.length + effects.length > 0
      )
        assert.deepEqual(held, { ...expected, effects });
      const place = mirror.positionAt(id, tick)!;
      assert(groundGap(place, real.at) <= 0.05 && Math.abs(place[1] - real.at[1]) <= 0.05, `creature ${id} is astray`);
      assert(Math.cos(mirror.yawAt(id, tick)! - real.yaw) > 1 - 1e-9, `creature ${id} faces the wrong way`);
      if (mirror.teleported(id, tick - 1, tick)) tally.teleports++;
      else if (walked.has(id) && before.has(id))
        assert(groundGap(mirror.positionAt(id, tick - 1)!, before.get(id)!.at) <= 0.05, `creature ${id} jumped`);
      tally.held++;
      if (held.casting) tally.casts++;
      if (state === 'returning' && health < maxHealth) tally.regaining++;
    }
  }

  /** Whether a player must be told, must not be, or may be. */
  function isOwed(event: WorldEvent & Record<string, any>, { key, at }: PlayerInfo, walked: Set<number>) {
    if (!(event.type in FEED_EVENTS)) return false;
    if ('player' in event && (event.player !== null || event.type === 'loot')) return event.player === key;
    if (event.target === key || event.by === key) return true;
    if (!event.creature) return false;
    const place = event.type.startsWith('area') ? event.at : now.get(event.creature)?.at;
    if (place) return gap(place, at) <= radius ? true : gap(place, at) > limit ? false : undefined;
    const isGone = walked.has(event.creature) && !parked.has(event.creature) && before.has(event.creature);
    return isGone && gap(before.get(event.creature)!.at, at) <= radius ? true : undefined;
  }

  function checkEvents(told: FeedEvent[], events: WorldEvent[], player: PlayerInfo, walked: Set<number>) {
    const seqs = new Set(told.map(({ seq }) => seq));
    const expected = events
      .filter((event) => isOwed(event, player, walked) ?? seqs.has(event.seq))
      .map((event) =>
        Object.fromEntries(
          ['tick', 'seq', 'type', ...Object.keys(FEED_EVENTS[event.type])].map((name) => [
            name,
            onWire(name, event[name]),
          ]),
        ),
      );
    assert.deepEqual(told, expected);
    for (const { type } of told) tally.events.add(type);
  }

  /** Call after every tick. */
  function check(world: World, { tick, events }: TickResult) {
    const all = world.creatures();
    lastWorld = world;
    before = now;
    now = new Map(all.filter(({ state }) => state !== 'parked').map((creature) => [creature.id, creature]));
    parked = new Set(all.filter(({ state }) => state === 'parked').map(({ id }) => id));
    for (const key of clients.keys()) if (!world.player(key)) assert.equal(world.feed(key), undefined);
    unread.clear();
    for (const player of world.players()) {
      const { key } = player;
      if (chance(0.04)) {
        unread.add(key);
        continue;
      }
      if (!clients.has(key)) clients.set(key, [createMirror()]);
      const bytes = world.feed(key)!;
      if (bytes.length === 0) tally.empty++;
      if (isFull(bytes)) tally.full++;
      for (const mirror of clients.get(key)!) {
        const walked = new Set(isFull(bytes) ? [] : mirror.creatures.keys());
        checkEvents(mirror.apply(bytes), events, player, walked);
        checkCreatures(mirror, player, tick, walked);
      }
      if (chance(0.03)) checkCreatures(reconnect(world, key), player, tick, new Set());
    }
  }

  function reconnect(world: World, key: string) {
    const mirror = createMirror();
    mirror.apply(world.feed(key, { full: true })!);
    clients.set(key, [mirror, ...(clients.get(key) ?? [])].slice(0, 2));
    return mirror;
  }

  /** Call at any moment, even while a tick runs: the host catches up on what it has not read, or a client connects. */
  function interrupt(world: World) {
    // A restored world's first message is for all of a player's clients.
    if (world !== lastWorld) for (const key of clients.keys()) unread.add(key);
    lastWorld = world;
    for (const key of unread) {
      const bytes = clients.has(key) ? world.feed(key) : undefined;
      if (bytes) for (const mirror of clients.get(key)!) mirror.apply(bytes);
      unread.delete(key);
    }
    const key = pick(world.players())?.key;
    if (key !== undefined) reconnect(world, key);
  }

  return { tally, check, interrupt };
}
