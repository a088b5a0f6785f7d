/** What the map's queries take and give. The inspector's page compiles this file too, so it imports nothing. */

export const STATES = ['idle', 'patrol', 'combat', 'fleeing', 'returning', 'asleep', 'parked', 'dead'] as const;
export const PHASES = ['intake', 'think', 'commit', 'publish'] as const;
export const TOPICS = ['spawns', 'deaths', 'fights', 'players', 'other', 'faults'] as const;
export const SOURCE_KINDS = ['point', 'marker', 'beacon', 'suppressor'] as const;
export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16] as const;

export type StateName = (typeof STATES)[number];
export type Topic = (typeof TOPICS)[number];
export type SourceKind = (typeof SOURCE_KINDS)[number];
export type Xyz = [x: number, y: number, z: number];
export type Xz = [x: number, z: number];

/** Samples along a tile's side. It is sent with one more row and column, to the north and west, for shading. */
export const TILE = 128;
/** At level n, a tile's samples are 2ⁿ blocks apart. */
export const MAX_LEVEL = 14;
/** A cut above every floor, which shows the surface. */
export const SURFACE = 32_000;
/** Added to the state of a creature that is not on the floor that the map shows. */
export const OTHER_FLOOR = 128;
export const Ground = { unloaded: 0, solid: 1, open: 2, overCave: 3 } as const;

export interface Area {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

export interface FrameQuery extends Area {
  /** Floors above this height are cut away. */
  cut: number;
  /** A bit for each of `STATES` to leave out. */
  hidden: number;
  /** The numbers of the last feed line and chart sample that the page has. */
  line: number;
  sample: number;
  creature?: number;
  player?: string;
}

export interface TileQuery {
  level: number;
  x: number;
  z: number;
  cut: number;
}

export interface GroundQuery {
  x: number;
  z: number;
  cut: number;
  filter: string;
}

export interface Control {
  paused?: boolean;
  step?: true;
  speed?: number;
}

export interface Sample {
  number: number;
  tick: number;
  /** In the order of `STATES`, and of `PHASES`. */
  counts: number[];
  ms: number[];
}

export interface Line {
  number: number;
  tick: number;
  topic: Topic;
  type: string;
  text: string;
  creature?: number;
  player?: string;
}

export interface MapSource {
  kind: SourceKind;
  name: string;
  /** Its rule or template, and how it stands. */
  note: string;
  at: Xyz;
  /** The first is the one that matters most. */
  radii: [name: string, blocks: number][];
  area?: Area;
}

export interface Details {
  title: string;
  /** A state's name, or `player`. */
  badge: StateName | 'player';
  at: Xyz;
  health: [now: number, most: number] | null;
  facts: [name: string, value: string][];
  target: { actor: string | number; at: Xz } | null;
  threat: { actor: string | number; amount: number }[];
  timers: { name: string; ticks: number }[];
  /** The corners still ahead of it. */
  path: Xz[];
  rings: { name: string; at: Xz; radius: number }[];
}

export interface Extent extends Area {
  minY: number;
  maxY: number;
}

export interface FrameHead {
  /** Differs for each inspector, so that a page left open can tell that the world is another. */
  run: string;
  seed: string;
  tick: number;
  tickRate: number;
  hour: number;
  day: number;
  threads: number;
  pace: { paused: boolean; speed: number; maxSpeed: number };
  counts: number[];
  playerCount: number;
  terrain: { version: number; extent: Extent | null };
  regions: { start: number; size: number };
  /** Positions in the arrays are from here, which keeps them exact in 32 bits far from the origin. */
  origin: Xz;
  /** If set, `density` stands in for the creatures. Its first cell is at `origin`. */
  grid: { cell: number; columns: number; rows: number } | null;
  templates: Record<number, string>;
  players: { key: string; at: Xz; alive: boolean; isOnShow: boolean }[];
  sources: MapSource[];
  /** The kinds of which too many are in view to be sent. */
  crowded: (SourceKind | 'player')[];
  selected: Details | null;
  samples: Sample[];
  lines: Line[];
  /** How many events came too fast for the feed, in all. */
  skipped: number;
}

export const FRAME_ARRAYS = {
  id: Float64Array,
  x: Float32Array,
  z: Float32Array,
  /** Groups of x, z, x, z: from a creature to its target. */
  aims: Float32Array,
  density: Float32Array,
  yaw: Int16Array,
  template: Uint16Array,
  state: Uint8Array,
  /** Out of 255. */
  health: Uint8Array,
};

export interface TileHead {
  version: number;
  palette: { block: string; environment: string; fluid: string }[];
}

export const TILE_ARRAYS = { floor: Int16Array, look: Uint16Array, ground: Uint8Array, depth: Uint8Array };

export interface GroundReport {
  at: Xyz;
  floors: number[];
  facts: [name: string, value: string][];
  rules: { rule: string; kind: string; gate: string | null; message: string }[];
  /** How many more match the filter. */
  more: number;
}

type Layout = Record<string, (typeof FRAME_ARRAYS)[keyof typeof FRAME_ARRAYS]>;
export type Arrays<L extends Layout> = { [Name in keyof L]: L[Name]['prototype'] };
export type Frame = FrameHead & Arrays<typeof FRAME_ARRAYS>;
export type Tile = TileHead & Arrays<typeof TILE_ARRAYS>;

/** Keeps a frame's size from following the length of names. */
export const clip = (text: string, most = 120): string => (text.length > most ? `${text.slice(0, most)}…` : text);

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** The length of some JSON, the JSON, and then each array, all on multiples of eight bytes. */
export function pack<L extends Layout>(layout: L, head: object, arrays: Arrays<L>): Uint8Array {
  const parts = Object.keys(layout).map((name) => arrays[name]);
  const json = new TextEncoder().encode(JSON.stringify([head, parts.map(({ length }) => length)]));
  let end = aligned(4 + json.length);
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + aligned(part.byteLength), end));
  new DataView(bytes.buffer).setUint32(0, json.length, true);
  bytes.set(json, 4);
  for (const { buffer, byteOffset, byteLength } of parts) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), end);
    end += aligned(byteLength);
  }
  return bytes;
}

function unpack(layout: Layout, buffer: ArrayBuffer): unknown {
  const length = new DataView(buffer).getUint32(0, true);
  const json = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const [head, lengths] = JSON.parse(json) as [Record<string, unknown>, number[]];
  let end = aligned(4 + length);
  Object.entries(layout).forEach(([name, Type], i) => {
    head[name] = new Type(buffer, end, lengths[i]);
    end += aligned(lengths[i] * Type.BYTES_PER_ELEMENT);
  });
  return head;
}

export const unpackFrame = (buffer: ArrayBuffer): Frame => unpack(FRAME_ARRAYS, buffer) as Frame;
export const unpackTile = (buffer: ArrayBuffer): Tile => unpack(TILE_ARRAYS, buffer) as Tile;
