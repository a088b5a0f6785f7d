import { CORNER_PARTS, HEIGHT_PARTS } from '../../navigation/navigation.ts';
import type { Creature } from './record.ts';

/** How many corners of its route a creature's record holds, or half as many with their heights. Commit keeps the rest. */
export const HELD_CORNERS = 4;

/** The top two bits of a corner that is in parts of a block. Those of a whole one are equal, since it is signed. */
const FINE = 1;
/** Those of a height. On a route that is swum or flown, one follows each corner. */
const HEIGHT = -2;

/**
 * A corner is its offset from the one before, and never 0. It is in whole blocks where it can be, and otherwise rounded
 * to `CORNER_PARTS` and shorter than `MAX_FINE_STRETCH`.
 */
export function packCorner(offset: { x: number; z: number }): number {
  const x = Math.round(offset.x * CORNER_PARTS) | 0;
  const z = Math.round(offset.z * CORNER_PARTS) | 0;
  if ((x | z) % CORNER_PARTS === 0) return ((x / CORNER_PARTS) << 16) | ((z / CORNER_PARTS) & 0xffff);
  return (FINE << 30) | ((x & 0x7fff) << 15) | (z & 0x7fff);
}

export const packHeight = (y: number): number => (HEIGHT << 30) | (Math.round(y * HEIGHT_PARTS) & 0x3fffffff);
export const isHeight = (corner: number): boolean => corner >> 30 === HEIGHT;
export const cornerHeight = (corner: number): number => ((corner << 2) >> 2) / HEIGHT_PARTS;

export const cornerX = (corner: number): number =>
  corner >> 30 === FINE ? ((corner << 2) >> 17) / CORNER_PARTS : corner >> 16;
export const cornerZ = (corner: number): number =>
  corner >> 30 === FINE ? ((corner << 17) >> 17) / CORNER_PARTS : (corner << 16) >> 16;

/** Fills a creature's corners from `corners[from]` up to, but not including, `corners[end]`. */
export function holdCorners(creature: Creature, corners: Int32Array, from: number, end: number): void {
  creature.corner0 = from < end ? corners[from] : 0;
  creature.corner1 = from + 1 < end ? corners[from + 1] : 0;
  creature.corner2 = from + 2 < end ? corners[from + 2] : 0;
  creature.corner3 = from + 3 < end ? corners[from + 3] : 0;
}
