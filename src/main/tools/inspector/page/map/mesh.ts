/** Ground that is a mesh: its polygons from the lowest up, with all above the cut taken away. */
import type { Extent, Frame, Mesh, Xz } from '../../../../queries/map/protocol.ts';
import { fetchMesh } from '../api.ts';
import { tenths } from '../words.ts';
import { groundColour } from './relief.ts';
import type { Pen } from './shapes.ts';

const RETRY_MS = 1500;
/** While the view moves, painting a large mesh takes no more than this share of the time. */
const PAINT_SHARE = 0.25;
/** A floor that is at the cut is shown, whatever rounding has done. */
const HAIR = 0.01;

interface Corner {
  x: number;
  y: number;
  z: number;
  /** Of the edge that starts here. */
  isBorder: boolean;
}

interface Polygon extends Extent {
  corners: Corner[];
  look: number;
  middleY: number;
}

export class MeshLayer {
  private readonly onChange: () => void;
  private readonly image = document.createElement('canvas');
  private palette: Mesh['palette'] = [];
  private polygons: Polygon[] | null = null;
  private askAt = 0;
  private painted = { view: '', cut: 0, corner: [0, 0] as Xz, blocks: [0, 0], restUntil: 0 };

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  draw(pen: Pen, { extent }: Frame['terrain'], cut: number): void {
    if (!this.polygons || !extent) return void this.load();
    const { context, camera } = pen;
    const view = JSON.stringify([camera, cut, devicePixelRatio]);
    if (view !== this.painted.view) {
      const start = performance.now();
      if (start < this.painted.restUntil) this.onChange();
      else {
        this.paint(pen, this.polygons, extent, cut);
        const restUntil = start + (performance.now() - start) / PAINT_SHARE;
        const blocks = [camera.width / camera.scale, camera.height / camera.scale];
        this.painted = { view, cut, corner: camera.toWorld(0, 0), blocks, restUntil };
      }
    }
    const { corner, blocks } = this.painted;
    context.drawImage(this.image, ...camera.toScreen(corner), blocks[0] * camera.scale, blocks[1] * camera.scale);
  }

  /** The place, and the topmost polygon that is shown there. */
  describe([x, z]: Xz): string {
    const place = `x ${tenths(x)}, z ${tenths(z)}`;
    const polygon = this.polygons?.findLast(
      (each) => x >= each.minX && x <= each.maxX && holds(below(each, this.painted.cut), x, z),
    );
    if (!polygon) return place;
    const { environment, block } = this.palette[polygon.look];
    const heights = [...new Set([polygon.minY, polygon.maxY].map(tenths))].join(' to ');
    return [place, `floor ${heights}`, environment, block].filter(Boolean).join(' · ');
  }

  private async load(): Promise<void> {
    if (performance.now() < this.askAt) return;
    this.askAt = Infinity;
    // A failure shows in the notice that frames give.
    const mesh = await fetchMesh().catch(() => null);
    if (!mesh) return void (this.askAt = performance.now() + RETRY_MS);
    this.palette = mesh.palette;
    this.polygons = Array.from(mesh.look, (_, i) => polygonOf(mesh, i)).sort((a, b) => a.middleY - b.middleY);
    this.onChange();
  }

  private paint({ camera, context: { canvas } }: Pen, polygons: Polygon[], extent: Extent, cut: number): void {
    const context = Object.assign(this.image, { width: canvas.width, height: canvas.height }).getContext('2d')!;
    const view = camera.area();
    const colours = this.palette.map(groundColour);
    const lineWidth = Math.min(1, camera.scale / 4);
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const polygon of polygons) {
      const { minX, minZ, maxX, maxZ, middleY, look } = polygon;
      if (maxX < view.minX || minX > view.maxX || maxZ < view.minZ || minZ > view.maxZ) continue;
      const corners = below(polygon, cut);
      if (corners.length === 0) continue;
      // Lighter the higher it is.
      const light = 0.75 + (0.85 * (middleY - extent.minY)) / Math.max(4, extent.maxY - extent.minY);
      const shade = (factor: number): string => `rgb(${colours[look].map((part) => part * light * factor).join(' ')})`;
      context.beginPath();
      for (const { x, z } of corners) context.lineTo(camera.left(x), camera.top(z));
      context.closePath();
      Object.assign(context, { fillStyle: shade(1) }).fill();
      Object.assign(context, { strokeStyle: shade(1.2), lineWidth }).stroke();
      context.beginPath();
      corners.forEach(({ x, z, isBorder }, i) => {
        if (!isBorder) return;
        const next = corners[(i + 1) % corners.length];
        context.moveTo(camera.left(x), camera.top(z));
        context.lineTo(camera.left(next.x), camera.top(next.z));
      });
      Object.assign(context, { strokeStyle: shade(2), lineWidth: lineWidth * 1.5 }).stroke();
    }
  }
}

function polygonOf({ firstCorner, x, y, z, isBorder, look }: Mesh, polygon: number): Polygon {
  const corners: Corner[] = [];
  for (let i = firstCorner[polygon]; i < firstCorner[polygon + 1]; i++) {
    corners.push({ x: x[i], y: y[i], z: z[i], isBorder: isBorder[i] === 1 });
  }
  const [[minX, maxX], [minY, maxY], [minZ, maxZ]] = (['x', 'y', 'z'] as const).map((axis) => {
    const values = corners.map((corner) => corner[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  return { corners, look: look[polygon], minX, maxX, minY, maxY, minZ, maxZ, middleY: (minY + maxY) / 2 };
}

/** The part of a polygon that the cut leaves, such as the foot of a ramp. */
function below({ corners, maxY }: Polygon, cut: number): Corner[] {
  const limit = cut + HAIR;
  if (maxY <= limit) return corners;
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const isKept = from.y <= limit;
    if (isKept === to.y <= limit) return isKept ? [from] : [];
    const share = (limit - from.y) / (to.y - from.y);
    const crossing = { x: from.x + (to.x - from.x) * share, y: limit, z: from.z + (to.z - from.z) * share };
    return isKept ? [from, { ...crossing, isBorder: false }] : [{ ...crossing, isBorder: from.isBorder }];
  });
}

function holds(corners: Corner[], x: number, z: number): boolean {
  const isInside = (from: Corner, i: number): boolean => {
    const to = corners[(i + 1) % corners.length];
    return (to.x - from.x) * (z - from.z) >= (to.z - from.z) * (x - from.x);
  };
  return corners.length > 0 && corners.every(isInside);
}
