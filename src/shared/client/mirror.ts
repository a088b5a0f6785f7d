import { damaged, decode, type FeedEvent, type Message, type MirrorCreature, type MirrorLeg } from './decode.ts';

/** What a client knows of the creatures near its player. */
export interface Mirror {
  /** By id. A creature is the same object for as long as it stays here. */
  readonly creatures: ReadonlyMap<number, Readonly<MirrorCreature>>;
  /** The tick of the last message that had anything to say; 0 before the first. */
  readonly tick: number;
  /**
   * Takes one `world.feed`, and returns its events in order. A message that is cut, foreign or out of turn throws, and
   * changes nothing. `nowMs` is when it arrived, by `performance.now()`.
   */
  apply(bytes: Uint8Array, nowMs?: number): FeedEvent[];
  /** `[x, y, z]` at a tick, which may be a fraction; undefined for a creature that is not here. */
  positionAt(id: number, tick: number): [x: number, y: number, z: number] | undefined;
  /** In radians: 0 faces +z, and π/2 faces +x. */
  yawAt(id: number, tick: number): number | undefined;
  /** Whether it moved without walking, after the first of these ticks and by the second. */
  teleported(id: number, fromTick: number, toTick: number): boolean;
  /** The tick to draw at that time, by `performance.now()`. It runs `delayTicks` behind the server, so that legs have come. */
  tickAt(nowMs?: number, delayTicks?: number): number;
}

/** Enough for a client that draws a little in the past. */
const KEPT_LEGS = 8;
/** The share of each late message's lateness that the clock gives way to. */
const CLOCK_GIVE = 0.02;
/** A message this late means that the server has stalled, and not the network. */
const STALL_MS = 1000;

export function createMirror(): Mirror {
  const creatures = new Map<number, MirrorCreature>();
  /** Newest first. */
  const legs = new Map<number, MirrorLeg[]>();
  let tick = 0;
  let tickRate = 0;
  /** When tick 0 would have arrived. */
  let originMs = 0;

  function check({ previousTick, updates, tick: next }: Message): void {
    if (previousTick !== null && (tickRate === 0 || tick < previousTick || tick >= next)) {
      damaged(`for tick ${next} does not follow the last that was applied; send world.feed(key, { full: true })`);
    }
    for (const { id, leg, fields } of updates) {
      const isWhole = leg !== null && fields.state !== undefined && fields.template !== undefined;
      if (!isWhole && (previousTick === null || !creatures.has(id)))
        damaged(`is for another client: creature ${id} is not here`);
    }
  }

  function setClock(message: Message, nowMs: number): void {
    tick = message.tick;
    tickRate = message.tickRate || tickRate;
    const lateMs = nowMs - (tick * 1000) / tickRate - originMs;
    // The earliest arrivals are the nearest to the truth.
    originMs += message.previousTick === null || lateMs < 0 || lateMs > STALL_MS ? lateMs : lateMs * CLOCK_GIVE;
  }

  function legAt(id: number, when: number): MirrorLeg | undefined {
    const list = legs.get(id);
    return list?.find((leg) => (leg.isTeleport ? leg.sentTick : leg.startTick) <= when) ?? list?.at(-1);
  }

  function positionAt(id: number, when: number): ReturnType<Mirror['positionAt']> {
    const leg = legAt(id, when);
    if (!leg) return undefined;
    const { from, offset, steps, duration } = leg;
    const age = Math.max(0, when - leg.startTick);
    const share = age >= duration ? 1 : age / duration;
    let y = from[1] + offset[1] * share;
    if (steps) {
      // Each change of floor takes the tick that it happens in.
      const climbed = (step: number): number => Math.max(0, Math.min(1, age - step + 1));
      y = from[1] + (steps[2] - from[1]) * climbed(steps[0]) + (from[1] + offset[1] - steps[2]) * climbed(steps[1]);
    }
    return [from[0] + offset[0] * share, y, from[2] + offset[2] * share];
  }

  /** A stop does not say when in its tick it came, so the creature is eased there, and is not drawn running past. */
  function easeInto(id: number, stop: MirrorLeg): MirrorLeg {
    const from = positionAt(id, tick - 1);
    if (!from || stop.duration > 0 || stop.isTeleport) return stop;
    return { ...stop, startTick: tick - 1, duration: 1, from, offset: stop.from.map((to, axis) => to - from[axis]) };
  }

  return {
    creatures,
    get tick() {
      return tick;
    },

    apply(bytes, nowMs = performance.now()) {
      if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1)
        throw new TypeError('bytes: must be a Uint8Array');
      if (bytes.length === 0) return [];
      const message = decode(bytes);
      check(message);
      setClock(message, nowMs);
      const isFull = message.previousTick === null;
      const sent = new Set(message.updates.map(({ id }) => id));
      if (isFull) legs.clear();
      for (const { id, leg, fields } of message.updates) {
        creatures.set(id, Object.assign(creatures.get(id) ?? ({ id } as MirrorCreature), fields));
        if (leg) legs.set(id, [easeInto(id, leg), ...(legs.get(id) ?? [])].slice(0, KEPT_LEGS));
      }
      for (const id of isFull ? [...creatures.keys()].filter((held) => !sent.has(held)) : message.left) {
        creatures.delete(id);
        legs.delete(id);
      }
      return message.events.sort((a, b) => a.seq - b.seq);
    },

    positionAt,

    yawAt: (id, when) => legAt(id, when)?.yaw,

    teleported: (id, fromTick, toTick) =>
      legs.get(id)?.some((leg) => leg.isTeleport && leg.sentTick > fromTick && leg.sentTick <= toTick) ?? false,

    tickAt: (nowMs = performance.now(), delayTicks = 2) =>
      tickRate === 0 ? 0 : ((nowMs - originMs) * tickRate) / 1000 - delayTicks,
  };
}
