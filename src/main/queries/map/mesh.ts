/** A mesh, for the map: the polygons on which a player may stand, and its links. */
import { type Located, Point } from '../../../shared/base/geometry.ts';
import type { SharedMesh } from '../../../shared/navigation/baked-mesh.ts';
import { cellAt } from '../../../shared/navigation/mesh/cells.ts';
import { Polygons } from '../../../shared/navigation/mesh/polygons.ts';
import { Triangles } from '../../../shared/navigation/mesh/triangles.ts';
import {
  AIRBORNE,
  clip,
  CUT_ABOVE_FLOOR,
  type Extent,
  type Floors,
  type FrameQuery,
  type MapLink,
  Mark,
  MESH_ARRAYS,
  type MeshHead,
  pack,
  reaches,
  SURFACE,
  type Xz,
} from './protocol.ts';

const MAX_LINKS = 500;

const probe = new Point();

export class MeshMap implements Floors {
  private readonly mesh: SharedMesh;
  private readonly polygons: Polygons;
  private measured: Extent | undefined;
  private packed: Uint8Array | undefined;

  constructor(mesh: SharedMesh) {
    const { baked, triangleIndex, layerIndexes, open } = (this.mesh = mesh);
    const { columns, size } = baked.layers[0];
    const triangles = new Triangles(baked.triangles, triangleIndex, open);
    this.polygons = new Polygons(columns, size, layerIndexes[0].polygons, triangles);
  }

  footingAt(at: Located, cut: number): number {
    const floor = this.floorUnder(at);
    const isElsewhere = floor > cut || this.floorOver(at) <= cut;
    return (isElsewhere ? Mark.otherFloor : 0) | (at.y > floor + AIRBORNE ? Mark.flying : 0);
  }

  cutFor(at: Located): number {
    const over = this.floorOver(at);
    if (over === Infinity) return SURFACE;
    const floor = this.floorUnder(at);
    return Math.round(10 * Math.min(floor + CUT_ABOVE_FLOOR, (floor + over) / 2)) / 10;
  }

  extent(): Extent | null {
    const { x, z, low, high } = this.polygons.columns;
    if (x.length === 0) return null;
    const least = (values: Float64Array): number => values.reduce((a, b) => Math.min(a, b));
    const most = (values: Float64Array): number => values.reduce((a, b) => Math.max(a, b));
    return (this.measured ??= {
      minX: least(x),
      minZ: least(z),
      maxX: most(x),
      maxZ: most(z),
      minY: Math.round(least(low)) + 0,
      maxY: Math.round(most(high)),
    });
  }

  /** It never changes, so the page asks once. */
  shape(): Uint8Array {
    if (this.packed) return this.packed;
    const { firstEdge, x, z, across, part } = this.polygons.columns;
    const y = new Float32Array(x.length);
    for (let edge = 0, polygon = 0; edge < x.length; edge++) {
      if (edge === firstEdge[polygon + 1]) polygon++;
      probe.x = x[edge];
      probe.z = z[edge];
      this.polygons.toFloor(polygon, probe);
      y[edge] = probe.y;
    }
    const palette = this.mesh.baked.parts.map((each) => ({
      block: clip(each.block),
      environment: clip(each.environment),
    }));
    const isBorder = Uint8Array.from(across, (other) => +(other < 0));
    const arrays = { x, z, y, firstCorner: firstEdge, look: Uint16Array.from(part), isBorder };
    return (this.packed = pack(MESH_ARRAYS, { palette } satisfies MeshHead, arrays));
  }

  links(query: FrameQuery): MapLink[] {
    const found: MapLink[] = [];
    for (const [i, { name, kind, from, to, bothWays, doorway }] of this.mesh.baked.links.entries()) {
      const reach = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[2] - from[2]));
      if (!reaches(query, from[0], from[2], reach)) continue;
      const isOnShow = [from, to].some(([x, y, z]) => !(this.footingAt({ x, y, z }, query.cut) & Mark.otherFloor));
      const ends = (doorway ?? [from, to].map(([x, , z]) => [x, z])) as [Xz, Xz];
      const link = { name: name && clip(name), kind, ends, bothWays, isOpen: this.mesh.open[i] === 1, isOnShow };
      if (found.push(link) === MAX_LINKS) break;
    }
    return found;
  }

  /** From the level's own triangles, since a small body goes nearer to walls than a player's polygons do. */
  private floorUnder({ x, y, z }: Located): number {
    probe.x = x;
    probe.y = y + AIRBORNE;
    probe.z = z;
    return this.polygons.triangles.dropToFloor(probe) < 0 ? y : Math.min(y, probe.y);
  }

  /** The height of the lowest polygon over a place, or Infinity. */
  private floorOver(at: Located): number {
    const { polygons } = this;
    const { first, items } = polygons.index;
    const cell = cellAt(polygons.index, at);
    const above = at.y + AIRBORNE;
    let lowest = Infinity;
    probe.x = at.x;
    probe.z = at.z;
    for (let i = first[cell]; i < first[cell + 1]; i++) {
      if (polygons.columns.high[items[i]] <= above || !polygons.contains(items[i], probe)) continue;
      polygons.toFloor(items[i], probe);
      if (probe.y > above) lowest = Math.min(lowest, probe.y);
    }
    return lowest;
  }
}
