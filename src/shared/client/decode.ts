/** Reads a whole message before anything acts on it, so that a bad one changes nothing. */
import {
  BLOCK_PARTS,
  FEED_EVENTS,
  FEED_MAGIC,
  FEED_STATES,
  FEED_VERSION,
  type FeedEventType,
  type FieldKind,
  HALF_TURN_PARTS,
  HAS_EFFECTS,
  Holds,
  RecordTag,
  TICK_PARTS,
} from '../wire/format.ts';

type Value = string | number | null;

interface FieldTypes {
  number: number;
  name: string | null;
  actor: Value;
  numberOrNull: number | null;
  length: number;
  place: number[];
  items: { item: string; count: number }[];
}

type Fields<Kinds extends Record<string, FieldKind>> = { -readonly [Name in keyof Kinds]: FieldTypes[Kinds[Name]] };

/** An event of the world, with the fields that a client is told. */
export type FeedEvent = {
  [Type in FeedEventType]: { type: Type; tick: number; seq: number } & Fields<(typeof FEED_EVENTS)[Type]>;
}[FeedEventType];

export interface MirrorLeg {
  sentTick: number;
  startTick: number;
  /** In ticks; 0 for standing. */
  duration: number;
  from: number[];
  offset: number[];
  /** After how many ticks its floor changes, once and again, and the height in between. Null if it rises evenly. */
  steps: [first: number, second: number, midY: number] | null;
  yaw: number;
  isTeleport: boolean;
}

/** A creature as a client knows it. */
export interface MirrorCreature {
  id: number;
  template: string;
  health: number;
  maxHealth: number;
  state: (typeof FEED_STATES)[number];
  /** A player's key or a creature's id. */
  target: string | number | null;
  casting: { spell: string; endsTick: number } | null;
  /** The names of its effects, oldest first. */
  effects: string[];
}

export interface Update {
  id: number;
  leg: MirrorLeg | null;
  fields: Partial<MirrorCreature>;
}

export interface Message {
  tick: number;
  /** The tick of the message before, or null if this one is full. */
  previousTick: number | null;
  tickRate: number;
  left: number[];
  updates: Update[];
  events: FeedEvent[];
}

const EVENTS = Object.entries(FEED_EVENTS);

export function damaged(why: string): never {
  throw new Error(`The feed's message ${why}`);
}

class Reader {
  at = 0;
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  byte(): number {
    return this.bytes[this.at++] ?? damaged('is cut short');
  }

  number(most = Number.MAX_SAFE_INTEGER): number {
    let value = 0;
    for (let scale = 1; scale <= Number.MAX_SAFE_INTEGER; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128 && value <= most) return value;
    }
    return damaged('is damaged: a number is too long');
  }

  length(): number {
    const value = this.number();
    return (value % 2 === 0 ? value / 2 : -(value + 1) / 2) / BLOCK_PARTS;
  }

  place(): number[] {
    return [this.length(), this.length(), this.length()];
  }

  value(): Value {
    // A number is written doubled, which is still exact.
    const head = this.number((Number.MAX_SAFE_INTEGER + 1) * 2);
    if (head % 2 === 0) return head === 0 ? null : head / 2 - 1;
    let text = '';
    for (let left = (head - 1) / 2; left > 0; left--) text += String.fromCharCode(this.number());
    return text;
  }

  text(): string {
    const value = this.value();
    return typeof value === 'string' ? value : damaged('is damaged: a name is missing');
  }

  items(): FieldTypes['items'] {
    const items = [];
    for (let left = this.number(); left > 0; left--) items.push({ item: this.text(), count: this.number() });
    return items;
  }
}

export function decode(bytes: Uint8Array): Message {
  const reader = new Reader(bytes);
  if (reader.byte() !== FEED_MAGIC) damaged('is not from world.feed');
  const version = reader.byte();
  if (version !== FEED_VERSION) damaged(`is of version ${version}, and this client reads version ${FEED_VERSION}`);
  const tick = reader.number();
  const gap = reader.number();
  const message: Message = {
    tick,
    previousTick: gap === 0 ? null : tick - gap,
    tickRate: 0,
    left: [],
    updates: [],
    events: [],
  };
  if (gap === 0) {
    message.tickRate = new DataView(Uint8Array.from({ length: 8 }, () => reader.byte()).buffer).getFloat64(0, true);
    if (!(message.tickRate >= 1 && message.tickRate <= 1000)) damaged('is damaged: its tick rate is impossible');
  }
  for (let tag; (tag = reader.byte()) !== RecordTag.end;) {
    if (tag === RecordTag.leave) message.left.push(reader.number());
    else if (tag >= RecordTag.creature) message.updates.push(readCreature(reader, tag, tick));
    else message.events.push(readEvent(reader, tag, tick));
  }
  if (reader.at < bytes.length) damaged('is damaged: it goes on after its end');
  return message;
}

function readCreature(reader: Reader, tag: number, tick: number): Update {
  const id = reader.number();
  const leg = tag & Holds.leg ? readLeg(reader, tag, tick) : null;
  const fields: Update['fields'] = {};
  if (tag & Holds.status) {
    const state = reader.byte();
    fields.state = FEED_STATES[state & ~HAS_EFFECTS] ?? damaged('is damaged: a state is unknown');
    fields.health = reader.number();
    fields.target = reader.value();
    fields.casting = tag & Holds.cast ? { spell: reader.text(), endsTick: reader.number() } : null;
    fields.effects = [];
    for (let left = state & HAS_EFFECTS ? reader.number() : 0; left > 0; left--) fields.effects.push(reader.text());
  }
  if (tag & Holds.template) {
    fields.template = reader.text();
    fields.maxHealth = reader.number();
  }
  return { id, leg, fields };
}

function readLeg(reader: Reader, tag: number, tick: number): MirrorLeg {
  const from = reader.place();
  const yaw = ((((reader.byte() | (reader.byte() << 8)) << 16) >> 16) * Math.PI) / HALF_TURN_PARTS;
  const isTeleport = (tag & Holds.teleport) !== 0;
  const leg: MirrorLeg = {
    sentTick: tick,
    startTick: tick,
    duration: 0,
    from,
    offset: [0, 0, 0],
    steps: null,
    yaw,
    isTeleport,
  };
  if (tag & Holds.movement) {
    leg.startTick -= reader.byte();
    leg.duration = reader.number() / TICK_PARTS;
    leg.offset = reader.place();
  }
  if (tag & Holds.steps) leg.steps = [reader.byte(), reader.byte(), from[1] + reader.length()];
  return leg;
}

function readEvent(reader: Reader, tag: number, tick: number): FeedEvent {
  const [type, fields] = EVENTS[tag - RecordTag.firstEvent] ?? damaged('is damaged: a record is of no known kind');
  const event: Record<string, unknown> = { tick, seq: reader.number(), type };
  for (const [name, kind] of Object.entries(fields)) {
    const value = kind === 'name' || kind === 'actor' || kind === 'numberOrNull' ? reader.value() : reader[kind]();
    if (typeof value === (kind === 'name' ? 'number' : kind === 'numberOrNull' ? 'string' : 'undefined'))
      damaged(`is damaged: an event's ${name} is of the wrong type`);
    event[name] = value;
  }
  return event as FeedEvent;
}
