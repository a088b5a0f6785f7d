/** What goes into `Navigation` and comes out of it. */
import type { Located, Position } from '../base/geometry.ts';

/** What a creature can get through, in blocks. */
export interface Body {
  height: number;
  stepHeight: number;
  dropHeight: number;
  swims: boolean;
}

/** A player's and the default template's, for which `findPath` answers. */
export const PLAYER_BODY: Body = { height: 2, stepHeight: 1, dropHeight: 3, swims: true };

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
