import type { Creature } from './record.ts';

/** How many corners of its route a creature's record holds. Commit keeps the rest. */
export const HELD_CORNERS = 4;

/** A corner is its offset, in columns, from the one before. */
export const packCorner = (dx: number, dz: number): number => (dx << 16) | (dz & 0xffff);
export const cornerX = (corner: number): number => corner >> 16;
export const cornerZ = (corner: number): number => (corner << 16) >> 16;

/** Fills a creature's corners from `corners[from]` up to, but not including, `corners[end]`. */
export function holdCorners(creature: Creature, corners: Int32Array, from: number, end: number): void {
  creature.corner0 = from < end ? corners[from] : 0;
  creature.corner1 = from + 1 < end ? corners[from + 1] : 0;
  creature.corner2 = from + 2 < end ? corners[from + 2] : 0;
  creature.corner3 = from + 3 < end ? corners[from + 3] : 0;
}
