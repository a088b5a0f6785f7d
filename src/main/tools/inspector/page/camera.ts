import type { Area, Xz } from '../../../queries/map/protocol.ts';

const MIN_SCALE = 1 / 2048;
const MAX_SCALE = 96;
const EDGE = 1 << 21;

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

/** Which part of the world is on the map. East (+x) is to the right, and south (+z) is down. */
export class Camera {
  x = 0;
  z = 0;
  /** Pixels to a block. */
  scale = 4;
  width = 1;
  height = 1;
  /** False until the user, the address or the world's extent has said where to look. */
  isPlaced = false;

  left(x: number): number {
    return (x - this.x) * this.scale + this.width / 2;
  }

  top(z: number): number {
    return (z - this.z) * this.scale + this.height / 2;
  }

  toScreen([x, z]: Xz): [left: number, top: number] {
    return [this.left(x), this.top(z)];
  }

  toWorld(left: number, top: number): Xz {
    return [this.x + (left - this.width / 2) / this.scale, this.z + (top - this.height / 2) / this.scale];
  }

  /** What is in view, and `margin` pixels round it. */
  area(margin = 0): Area {
    const [minX, minZ] = this.toWorld(-margin, -margin);
    const [maxX, maxZ] = this.toWorld(this.width + margin, this.height + margin);
    return { minX, minZ, maxX, maxZ };
  }

  moveTo([x, z]: Xz, scale = this.scale): void {
    this.x = clamp(x, -EDGE, EDGE);
    this.z = clamp(z, -EDGE, EDGE);
    this.scale = clamp(scale, MIN_SCALE, MAX_SCALE);
    this.isPlaced = true;
  }

  pan(right: number, down: number): void {
    this.moveTo([this.x - right / this.scale, this.z - down / this.scale]);
  }

  /** Keeps the ground under that pixel where it is. */
  zoom(factor: number, left = this.width / 2, top = this.height / 2): void {
    const held = this.toWorld(left, top);
    this.moveTo([this.x, this.z], this.scale * factor);
    this.pan(left - this.left(held[0]), top - this.top(held[1]));
  }

  fit({ minX, minZ, maxX, maxZ }: Area): void {
    const scale = 0.95 * Math.min(this.width / (maxX - minX), this.height / (maxZ - minZ));
    this.moveTo([(minX + maxX) / 2, (minZ + maxZ) / 2], scale);
  }
}
