/** Finding the triangles, polygons and links at a place. */
import type { Located } from '../../base/geometry.ts';
import type { CellIndex } from '../baked-mesh.ts';

/** A shape is filed in the cells that it comes this near to. */
const MARGIN = 0.05;

export const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));

/** `outlineOf` gives the corners of a convex shape as x, z, x, z. The index has at most about `mostCells` cells. */
export function indexShapes(count: number, outlineOf: (item: number) => number[], mostCells: number): CellIndex {
  let [minX, minZ, maxX, maxZ] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let item = 0; item < count; item++) {
    const outline = outlineOf(item);
    for (let i = 0; i < outline.length; i += 2) {
      minX = Math.min(minX, Math.floor(outline[i] - MARGIN));
      maxX = Math.max(maxX, outline[i] + MARGIN);
      minZ = Math.min(minZ, Math.floor(outline[i + 1] - MARGIN));
      maxZ = Math.max(maxZ, outline[i + 1] + MARGIN);
    }
  }
  if (minX === Infinity) minX = minZ = maxX = maxZ = 0;
  let scale = 1;
  while (((maxX - minX) * scale + 1) * ((maxZ - minZ) * scale + 1) > mostCells + 4) scale /= 2;
  const columns = Math.floor((maxX - minX) * scale) + 1;
  const rows = Math.floor((maxZ - minZ) * scale) + 1;
  const first = sharedInts(columns * rows + 1);
  const index = { minX, minZ, scale, columns, rows, first, items: first };
  for (let item = 0; item < count; item++) forCellsOf(index, outlineOf(item), (cell) => first[cell]++);
  for (let cell = 1; cell < first.length; cell++) first[cell] += first[cell - 1];
  const items = (index.items = sharedInts(first[columns * rows]));
  for (let item = count - 1; item >= 0; item--)
    forCellsOf(index, outlineOf(item), (cell) => (items[--first[cell]] = item));
  return index;
}

function forCellsOf(index: CellIndex, outline: number[], visit: (cell: number) => void): void {
  let [minZ, maxZ] = [Infinity, -Infinity];
  for (let i = 1; i < outline.length; i += 2) {
    minZ = Math.min(minZ, outline[i]);
    maxZ = Math.max(maxZ, outline[i]);
  }
  if (minZ > maxZ) return;
  for (let row = rowOf(index, minZ - MARGIN); row <= rowOf(index, maxZ + MARGIN); row++) {
    const near = index.minZ + row / index.scale - MARGIN;
    const far = index.minZ + (row + 1) / index.scale + MARGIN;
    let [left, right] = [Infinity, -Infinity];
    for (let i = 0, j = outline.length - 2; i < outline.length; j = i, i += 2) {
      const x = outline[j];
      const z = outline[j + 1];
      const dx = outline[i] - x;
      const dz = outline[i + 1] - z;
      if (Math.max(z, z + dz) < near || Math.min(z, z + dz) > far) continue;
      const atNear = dz === 0 ? x : x + dx * Math.max(0, Math.min(1, (near - z) / dz));
      const atFar = dz === 0 ? x + dx : x + dx * Math.max(0, Math.min(1, (far - z) / dz));
      left = Math.min(left, atNear, atFar);
      right = Math.max(right, atNear, atFar);
    }
    const last = columnOf(index, right + MARGIN);
    for (let column = columnOf(index, left - MARGIN); column <= last; column++) visit(row * index.columns + column);
  }
}

/** A place outside the index counts as in the nearest cell. */
export const columnOf = ({ minX, scale, columns }: CellIndex, x: number): number =>
  Math.max(0, Math.min(columns - 1, (x - minX) * scale)) | 0;
export const rowOf = ({ minZ, scale, rows }: CellIndex, z: number): number =>
  Math.max(0, Math.min(rows - 1, (z - minZ) * scale)) | 0;
export const cellAt = (index: CellIndex, at: Located): number =>
  rowOf(index, at.z) * index.columns + columnOf(index, at.x);

/** What is filed in the cells of a rectangle, in order, each once. */
export function itemsIn(index: CellIndex, minX: number, minZ: number, maxX: number, maxZ: number): number[] {
  const found = new Set<number>();
  for (let row = rowOf(index, minZ); row <= rowOf(index, maxZ); row++) {
    const end = index.first[row * index.columns + columnOf(index, maxX) + 1];
    for (let i = index.first[row * index.columns + columnOf(index, minX)]; i < end; i++) found.add(index.items[i]);
  }
  return [...found].sort((a, b) => a - b);
}
