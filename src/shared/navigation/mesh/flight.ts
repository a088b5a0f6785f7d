/** Flying over a mesh. */
import { type Body, type Line, Stretch } from '../types.ts';
import type { Layer } from './layer.ts';

/** How far a flier goes in one stretch where it has to keep to the floor, in blocks. */
const FLOOR_STRETCH = 1;

export function followFloor(layer: Layer, line: Line, body: Body): number {
  const dx = line.toX - line.fromX;
  const dz = line.toZ - line.fromZ;
  const share = FLOOR_STRETCH / Math.sqrt(dx * dx + dz * dz);
  if (share < 1) {
    line.toX = line.fromX + dx * share;
    line.toZ = line.fromZ + dz * share;
  }
  return layer.trace(line, body) ? Stretch.straight : Stretch.barred;
}
