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
/** A creature's id, or a player's key. */
export type Actor = number | string;
export type Xz = [x: number, z: number];

/** Samples along a tile's side. It is sent with one more row and column, to the north and west, for shading. */
export const TILE = 128;
/** At level n, a tile's samples are 2ⁿ blocks apart. */
export const MAX_LEVEL = 14;
/** A cut above every floor, which shows the surface. */
export const SURFACE = 32_000;
/** Bits that say how a creature or a player is drawn. The last two are for its effects. */
export const Mark = { otherFloor: 1, flying: 2, swimming: 4, harmed: 8, helped: 16 } as const;
/** With more creatures than this in view, each is a plain square, and comes without its leg, yaw, health and effects. */
export const MAX_DETAILED = 2000;
/** How many chart samples, and how many lines about the selection, are kept. */
export const MAX_SAMPLES = 1200;
export const MAX_OWN_LINES = 500;
/** What is further than this above the ground, in blocks, is in the air. */
export const AIRBORNE = 0.5;
/** A cut that is to show a floor goes this far above it, so that its slopes show too. */
export const CUT_ABOVE_FLOOR = 2;
export const Ground = { unloaded: 0, solid: 1, open: 2, overCave: 3 } as const;

export interface Area {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

/** Whether a circle's box touches an area. */
export function reaches({ minX, minZ, maxX, maxZ }: Area, x: number, z: number, radius: number): boolean {
  return x + radius >= minX && x - radius <= maxX && z + radius >= minZ && z - radius <= maxZ;
}

export interface FrameQuery extends Area {
  /** Floors above this height are cut away. */
  cut: number;
  /** A bit for each of `STATES` to leave out. */
  hidden: number;
  /** The numbers of the last feed line, line about the selection and chart sample that the page has. */
  line: number;
  ownLine: number;
  sample: number;
  selected?: Actor;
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
  /** In a recording: the tick to go to, the one before, or the next that has a fault. */
  seek?: number | 'back' | 'fault';
}

/** What a search finds. `cut` shows the floor of a place; without it, the map keeps its own. */
export type Match = { actor: Actor } | { place: Xz; cut?: number } | null;

/** Something that the user must know to trust the picture. It is shown for as long as it holds. */
export interface Notice {
  level: 'error' | 'warning' | 'note';
  title: string;
  lines: string[];
}

/** Where a recording starts and ends, and the tick that it is running to, if any. */
export interface Timeline {
  name: string;
  first: number;
  last: number;
  goal: number | null;
}

export interface Sample {
  /** A number is left out where ticks went by unmeasured. */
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
  /** Whom a click on it selects. */
  actor?: Actor;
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
  /** The cut that shows its floor, if the map does not. */
  elsewhere?: number;
}

/** Ground on which a spell lingers. */
export interface SpellArea {
  spell: string;
  at: Xz;
  radius: number;
  heals: boolean;
  marks: number;
}

export interface Details {
  title: string;
  /** A state's name, or `player`. */
  badge: StateName | 'player';
  at: Xyz;
  /** The cut that shows its floor, if the map does not. */
  elsewhere?: number;
  health: [now: number, most: number] | null;
  facts: [name: string, value: string][];
  target: { actor: Actor; at: Xz } | null;
  threat: { actor: Actor; amount: number }[];
  timers: { name: string; ticks: number }[];
  effects: { name: string; stacks: number; by: Actor | null; ticks: number; isHarmful: boolean }[];
  /** Where its leg starts and ends, if it is moving. */
  leg: [from: Xz, to: Xz] | null;
  /** The corners still ahead of it. */
  path: Xz[];
  rings: { name: string; at: Xz; radius: number }[];
}

export interface Extent extends Area {
  minY: number;
  maxY: number;
}

type Place = Readonly<{ x: number; y: number; z: number }>;

/** What the map needs to know of the ground, be it blocks or a mesh. */
export interface Floors {
  /** Of `Mark`: whether something at a place is on another floor than a cut shows, in the air, or in deep fluid. */
  footingAt(at: Place, cut: number): number;
  /** The cut that shows the floor at or below a place. */
  cutFor(at: Place): number;
  extent(): Extent | null;
}

export interface MapLink {
  name: string | null;
  kind: 'jump' | 'ladder' | 'door';
  /** Those of its doorway, if it is a door that has one. */
  ends: [Xz, Xz];
  bothWays: boolean;
  isOpen: boolean;
  isOnShow: boolean;
}

/** What a frame says of the inspector, and not of the world. */
export interface InspectorHead {
  /** Differs for each inspector, so that a page left open can tell that the world is another. */
  run: string;
  /** Goes up whenever a recording starts again. */
  pass: number;
  threads: number;
  pace: { paused: boolean; speed: number; maxSpeed: number };
  /** Since the last tick, or since Play was pressed. */
  idleMs: number;
  notices: Notice[];
  timeline: Timeline | null;
  samples: Sample[];
  lines: Line[];
  /** Every event that names the selection. Some are in `lines` too, with the same number. */
  ownLines: Line[];
  /** How many events came too fast for the feed, in all. */
  skipped: number;
}

export interface FrameHead extends InspectorHead {
  seed: string;
  tick: number;
  tickRate: number;
  hour: number;
  day: number;
  counts: number[];
  playerCount: number;
  terrain: { version: number; extent: Extent | null; isMesh: boolean };
  links: MapLink[];
  regions: { start: number; size: number };
  /** Positions in the arrays are from here, which keeps them exact in 32 bits far from the origin. */
  origin: Xz;
  /** If set, `density` stands in for the creatures. Its first cell is at `origin`. */
  grid: { cell: number; columns: number; rows: number } | null;
  templates: Record<number, string>;
  players: { key: string; at: Xz; alive: boolean; marks: number }[];
  areas: SpellArea[];
  sources: MapSource[];
  /** The kinds of which too many are in view to be sent. */
  crowded: (SourceKind | 'player')[];
  selected: Details | null;
}

export const FRAME_ARRAYS = {
  id: Float64Array,
  x: Float32Array,
  z: Float32Array,
  /** From there to the end of its leg. */
  legX: Float32Array,
  legZ: Float32Array,
  /** Groups of x, z, x, z: from a creature to its target. */
  aims: Float32Array,
  density: Float32Array,
  yaw: Int16Array,
  template: Uint16Array,
  state: Uint8Array,
  marks: Uint8Array,
  /** Out of 255. */
  health: Uint8Array,
};

export interface TileHead {
  version: number;
  palette: { block: string; environment: string; fluid: string }[];
}

export const TILE_ARRAYS = { floor: Float32Array, look: Uint16Array, ground: Uint8Array, depth: Uint8Array };

export interface MeshHead {
  palette: { block: string; environment: string }[];
}

/** Convex polygons. Polygon `i` has the corners from `firstCorner[i]` up to `firstCorner[i + 1]`. */
export const MESH_ARRAYS = {
  x: Float64Array,
  y: Float32Array,
  z: Float64Array,
  /** By corner: whether the edge that starts there has a wall or a drop beyond it. */
  isBorder: Uint8Array,
  firstCorner: Int32Array,
  look: Uint16Array,
};

export interface GroundReport {
  at: Xyz;
  floors: number[];
  facts: [name: string, value: string][];
  rules: { rule: string; kind: string; gate: string | null; message: string }[];
  /** How many more match the filter. */
  more: number;
}

type Layout = Record<string, (typeof FRAME_ARRAYS)[keyof typeof FRAME_ARRAYS] | Int32ArrayConstructor>;
export type Arrays<L extends Layout> = { [Name in keyof L]: L[Name]['prototype'] };
export type Frame = FrameHead & Arrays<typeof FRAME_ARRAYS>;
export type Tile = TileHead & Arrays<typeof TILE_ARRAYS>;
export type Mesh = MeshHead & Arrays<typeof MESH_ARRAYS>;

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
export const unpackMesh = (buffer: ArrayBuffer): Mesh => unpack(MESH_ARRAYS, buffer) as Mesh;
