/** What goes into `Navigation` and comes out of it. */
import { type Located, Point, type Position } from '../base/geometry.ts';
import { LIMITS } from '../base/limits.ts';

/** How a creature moves, and what it can get through, in blocks. Make one with `makeBody`. */
export interface Body {
  readonly height: number;
  /** It passes only gaps this wide. */
  readonly width: number;
  readonly stepHeight: number;
  readonly dropHeight: number;
  /** The step that it takes both up and down by choice, even while it is pushed. A mesh is baked for this. */
  readonly evenStep: number;
  readonly walks: boolean;
  readonly swims: boolean;
  readonly flies: boolean;
  /** The numbers of the names of the fluids and floor blocks that it keeps off. */
  readonly avoids: readonly number[];
  /** It walks and does not fly, so that it stays on the floor unless it swims. */
  readonly isWalker: boolean;
  /** It is a walker, is one block wide and avoids at most lava: open ground needs no second look for it. */
  readonly isPlain: boolean;
}

/** Every template avoids this unless told otherwise, so its name has the same number in every world. */
export const LAVA = { name: 'Lava', number: 1 } as const;

/** Written out, since a spread would give each a hidden class of its own, and slow every walk. */
export function makeBody(
  fields: Omit<Body, 'evenStep' | 'isWalker' | 'isPlain'>,
  evenStep = Math.min(fields.stepHeight, fields.dropHeight),
): Body {
  const { height, width, stepHeight, dropHeight, walks, swims, flies, avoids } = fields;
  const isWalker = walks && !flies;
  const isPlain = isWalker && width <= 1 && avoids.every((name) => name === LAVA.number);
  return { height, width, stepHeight, dropHeight, evenStep, walks, swims, flies, avoids, isWalker, isPlain };
}

/** A player's, for which `findPath` answers. It is the default template's, except that it avoids nothing. */
export const PLAYER_BODY = makeBody({
  height: 2,
  width: 1,
  stepHeight: 1,
  dropHeight: 3,
  walks: true,
  swims: true,
  flies: false,
  avoids: [],
});

/** How far above the feet a player's eyes are. */
export const PLAYER_EYES = 1.5;

/** Keeps a planned line far enough from corners that no single tick's step passes one diagonally. */
export const CORNER_CLEARANCE = 0.35;

/** A way that is straight along the ground, to be tried. Set its ends and `y`, then trace it. */
export class Line {
  fromX = 0.5;
  fromZ = 0.5;
  toX = 0.5;
  toZ = 0.5;
  /** The height of the feet at the start; afterwards, at the last place reached. */
  y = 0.5;
  /** The height that a swimmer or a flier makes for. With Infinity a walker swims at the surface, and others stay level. */
  aimY = Infinity;
  /** For `nextStretch`: how far above the ground or the surface to keep, where there is room. */
  minAltitude = -Infinity;
  maxAltitude = Infinity;
  /** Afterwards, the share of the line that could be walked. */
  share = 0.5;
  readonly clearance: number;
  /**
   * Afterwards, what spares a leg along the same line a second look at the ground: the line as it was tried, and how
   * many changes of floor it met, or -1 if it met anything but open ground and plain steps.
   */
  alongX = 0.5;
  alongZ = 0.5;
  stepCount = -1;
  /** For each of the first changes: the edge, 0 if that is an x and 1 if a z, and the floor beyond it. */
  readonly steps = new Int32Array(9);

  /** Passing a corner within `clearance` blocks, along the line, counts as a diagonal step. */
  constructor(clearance: number) {
    this.clearance = clearance;
  }

  startAt(from: Point): void {
    this.fromX = from.x;
    this.fromZ = from.z;
    this.y = from.y;
  }

  aimAt(to: Point): void {
    this.toX = to.x;
    this.toZ = to.z;
    this.aimY = to.y;
  }
}

/** A `step` is out of fluid onto a bank, and takes one tick. */
export const Stretch = { barred: 0, straight: 1, step: 2 } as const;

/** A line of sight to be tried, with both ends at eye height. */
export class Sight {
  readonly from = new Point();
  readonly to = new Point();
}

/** Where a search ends: on the goal's own floor, or anywhere within `reach` of it that can see it. */
export class Goal extends Point {
  /** The height nearest to it that the seeker can have in its column, or `NO_FLOOR` if being there would not do. */
  floor = 0.5;
  reach = 0.5;
  /** Above the feet: those of the goal, and of the seeker. */
  eyes = 0.5;
  seekerEyes = 0.5;
}

export const Outcome = { found: 0, noWay: 1, outOfNodes: 2 } as const;

/** A creature remembers each corner of a route by its offset from the one before, in these parts of a block. */
export const CORNER_PARTS = 64;
/** An offset that is not in whole blocks must be shorter than this, along x and along z. */
export const MAX_FINE_STRETCH = 255;

// A route is taken before the next is looked for, so all the worlds on a thread share these.
const cornersX = new Float64Array(LIMITS.pathNodes + 1);
const cornersY = new Float32Array(LIMITS.pathNodes + 1);
const cornersZ = new Float64Array(LIMITS.pathNodes + 1);

/** A way to be looked for. Set `goal` and `fence`; a search fills in the rest. */
export class Route {
  readonly goal = new Goal();
  /** The search stays within this circle, measured along the ground. */
  readonly fence = { x: 0.5, z: 0.5, radius: Infinity };
  /** No larger search will follow this one, so part of the way is better than none. */
  isLastTry = false;
  /** The work that the search did, in nodes. */
  expanded = 0;
  /** The first `length` are the places to turn at. Straight lines join them, and the last is the end. */
  readonly x = cornersX;
  readonly z = cornersZ;
  /** If the body swims or flies on the way, the `aimY` of each of those lines. */
  readonly y = cornersY;
  hasHeights = false;
  length = 0;
  /** Whether the goal itself can be walked to straight from the end. If not, the end is within reach of it. */
  endsOnGoal = false;
  /** Whether it ends part of the way there, at a place from which the next search has less to do. */
  isPartial = false;
}

/** A place on a floor, with its habitat. Environments, blocks and fluids are numbers of names; 0 is none. */
export interface Spot extends Located {
  /** Infinity under open sky. */
  headroom: number;
  environment: number;
  block: number;
  fluid: number;
  depth: number;
  /** Whether the fluid is deep enough to swim in. */
  isDeep: boolean;
  skyLight: number;
  blockLight: number;
}

export interface Path {
  /** The middle of every column on the way, both ends included. */
  points: Position[];
  /** Along the ground: 1 for a straight step and √2 for a diagonal one. */
  length: number;
}
