/** One size of body's part of a world's mesh: which polygons it may enter now, and straight walks over them. */
import { Point } from '../../base/geometry.ts';
import type { SharedMesh } from '../baked-mesh.ts';
import type { Body, Line } from '../types.ts';
import { Links } from './links.ts';
import { Polygons } from './polygons.ts';
import type { Triangles } from './triangles.ts';

/** Feet further than this from the floor may be on a link. */
const ON_FLOOR = 0.25;

const end = new Point();

/** The polygons that the last walk went through, each with the share of the line at which it was left. */
export const crossed = { count: 0, polygons: [0], shares: [0.5] };

export class Layer extends Polygons {
  readonly links: Links;
  private readonly islands: Int32Array;
  private readonly open: Uint8Array;
  private readonly blocks: Int32Array;

  constructor(mesh: SharedMesh, number: number, triangles: Triangles) {
    const { columns, size } = mesh.baked.layers[number];
    super(columns, size, mesh.layerIndexes[number].polygons, triangles);
    this.links = new Links(mesh, number);
    this.islands = mesh.islands[number];
    this.open = mesh.open;
    this.blocks = mesh.blocks;
  }

  /** There is no way between polygons whose islands differ. */
  islandOf(polygon: number): number {
    return this.islands[this.columns.zone[polygon]];
  }

  isShut(polygon: number): boolean {
    const door = this.columns.door[polygon];
    return door >= 0 && this.open[door] === 0;
  }

  isAvoided(polygon: number, { avoids }: Body): boolean {
    return avoids.includes(this.blocks[this.columns.part[polygon]]);
  }

  /** One that is already on ground that it avoids may cross more of it, to get off. */
  mayEnter(from: number, to: number, body: Body): boolean {
    return to >= 0 && !this.isShut(to) && (!this.isAvoided(to, body) || this.isAvoided(from, body));
  }

  /** The link that a body is part of the way along, or -1. */
  linkHolding(at: Point): number {
    const link = this.links.passing(at);
    if (link < 0) return -1;
    const polygon = this.under(at);
    return polygon >= 0 && this.gapTo(polygon, at) <= ON_FLOOR ? -1 : link;
  }

  /** The polygon that a body stands on, or -1. */
  holding(at: Point): number {
    return this.linkHolding(at) < 0 ? this.under(at) : -1;
  }

  trace(line: Line, body: Body): boolean {
    end.x = line.fromX;
    end.y = line.y;
    end.z = line.fromZ;
    const start = this.holding(end);
    line.share = 0;
    if (start < 0) return false;
    const reached = this.walk(start, line, body);
    end.x = line.share === 1 ? line.toX : line.fromX + (line.toX - line.fromX) * line.share;
    end.z = line.share === 1 ? line.toZ : line.fromZ + (line.toZ - line.fromZ) * line.share;
    this.toFloor(reached, end);
    line.y = end.y;
    return line.share === 1;
  }

  /** Walks a line from a polygon, sets `line.share`, fills `crossed`, and returns the last polygon. */
  walk(start: number, line: Line, body: Body): number {
    const { firstEdge, x, z, across } = this.columns;
    const { fromX, fromZ } = line;
    const dx = line.toX - fromX;
    const dz = line.toZ - fromZ;
    let share = 0;
    let count = 0;
    for (let polygon = start; ;) {
      // It leaves by the edge that starts on its right and ends on its left.
      const last = firstEdge[polygon + 1] - 1;
      let exit = -1;
      let sideA = dx * (z[last] - fromZ) - dz * (x[last] - fromX);
      for (let b = firstEdge[polygon], a = last; b <= last; a = b++) {
        const sideB = dx * (z[b] - fromZ) - dz * (x[b] - fromX);
        if (sideA <= 0 && sideB > 0) {
          exit = a;
          share = Math.max(share, ((x[a] - fromX) * (z[b] - z[a]) - (z[a] - fromZ) * (x[b] - x[a])) / (sideB - sideA));
          break;
        }
        sideA = sideB;
      }
      const goesOn = share < 1 && exit >= 0 && count < x.length && this.mayEnter(polygon, across[exit], body);
      if (!goesOn && share < 1) {
        end.x = line.toX;
        end.z = line.toZ;
        if (this.contains(polygon, end)) share = 1;
      }
      crossed.polygons[count] = polygon;
      crossed.shares[count++] = share;
      if (goesOn) polygon = across[exit];
      else {
        crossed.count = count;
        line.share = Math.min(1, share);
        return polygon;
      }
    }
  }
}
