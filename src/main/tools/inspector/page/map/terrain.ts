/** Fetches the tiles in view, keeps the latest, and draws whatever it has of each. */
import {
  type Frame,
  Ground,
  MAX_LEVEL,
  TILE,
  type Tile,
  type TileQuery,
  type Xz,
} from '../../../../queries/map/protocol.ts';
import { fetchTile } from '../api.ts';
import { tenths } from '../words.ts';
import { paintTile } from './relief.ts';
import type { Pen } from './shapes.ts';

const MAX_KEPT = 300;
/** A browser opens six connections to a server, and frames and controls need theirs. */
const MAX_FETCHING = 3;
/** While terrain keeps changing, or after a failure, a tile is asked for no more often than this. */
const REFETCH_MS = 1500;
const MIN_SAMPLE_PIXELS = 1.5;

interface Entry {
  askedAt: number;
  tile?: Tile;
  cut?: number;
  image?: HTMLCanvasElement;
}

const keyOf = (level: number, x: number, z: number): string => `${level} ${x} ${z}`;

export class Terrain {
  /** The least recently drawn come first. */
  private readonly entries = new Map<string, Entry>();
  private readonly fetching = new Set<Entry>();
  private readonly onLoad: () => void;
  private level = 0;

  constructor(onLoad: () => void) {
    this.onLoad = onLoad;
  }

  draw(pen: Pen, { version, extent }: Frame['terrain'], cut: number): void {
    if (!extent) return;
    const { camera } = pen;
    const level = (this.level = Math.min(
      MAX_LEVEL,
      Math.max(0, Math.ceil(Math.log2(MIN_SAMPLE_PIXELS / camera.scale))),
    ));
    const blocks = TILE << level;
    const view = camera.area();
    const wanted: TileQuery[] = [];
    for (
      let z = Math.floor(Math.max(view.minZ, extent.minZ) / blocks);
      z * blocks < Math.min(view.maxZ, extent.maxZ);
      z++
    ) {
      for (
        let x = Math.floor(Math.max(view.minX, extent.minX) / blocks);
        x * blocks < Math.min(view.maxX, extent.maxX);
        x++
      ) {
        wanted.push({ level, x, z, cut });
      }
    }
    const offCentre = ({ x, z }: TileQuery): number =>
      Math.hypot((x + 0.5) * blocks - camera.x, (z + 0.5) * blocks - camera.z);
    const due: [TileQuery, Entry][] = [];
    for (const query of wanted.sort((a, b) => offCentre(a) - offCentre(b))) {
      const entry = this.touch(keyOf(level, query.x, query.z));
      const isRested = performance.now() > entry.askedAt + REFETCH_MS;
      const isDue = entry.tile?.version === version ? entry.cut !== cut : isRested;
      if (isDue && !this.fetching.has(entry)) due.push([query, entry]);
      this.drawTile(pen, query);
    }
    // The longest unasked go first, so that changing terrain does not starve the edges.
    due.sort(([, a], [, b]) => Math.sign(a.askedAt - b.askedAt) || 0);
    for (const [query, entry] of due.slice(0, MAX_FETCHING - this.fetching.size)) void this.load(query, entry);
    for (const key of this.entries.keys()) {
      if (this.entries.size <= MAX_KEPT + wanted.length) break;
      this.entries.delete(key);
    }
  }

  /** The place, and the ground there as far as the map knows it. */
  describe([x, z]: Xz): string {
    const place = `x ${Math.floor(x)}, z ${Math.floor(z)}`;
    const [column, row] = [Math.floor(x) >> this.level, Math.floor(z) >> this.level];
    const tile = this.entries.get(keyOf(this.level, Math.floor(column / TILE), Math.floor(row / TILE)))?.tile;
    const i = ((row & (TILE - 1)) + 1) * (TILE + 1) + (column & (TILE - 1)) + 1;
    if (!tile || tile.ground[i] === Ground.unloaded) return place;
    if (tile.ground[i] === Ground.solid) return `${place} · solid`;
    const { environment, block, fluid } = tile.palette[tile.look[i]];
    return [place, `floor ${tenths(tile.floor[i])}`, environment, block, tile.depth[i] > 0 && fluid]
      .filter(Boolean)
      .join(' · ');
  }

  private touch(key: string): Entry {
    const entry = this.entries.get(key) ?? { askedAt: -Infinity };
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry;
  }

  private async load(query: TileQuery, entry: Entry): Promise<void> {
    this.fetching.add(entry);
    entry.askedAt = performance.now();
    // A failure shows in the notice that frames give, and the tile is asked for again.
    const tile = await fetchTile(query).catch(() => null);
    this.fetching.delete(entry);
    if (!tile) return;
    Object.assign(entry, { tile, cut: query.cut, image: paintTile(tile, query.level) });
    this.onLoad();
  }

  /** Until a tile has come, part of a coarser one or its four finer ones stand in for it. */
  private drawTile(pen: Pen, { level, x, z }: Omit<TileQuery, 'cut'>, mayGoFiner = true): void {
    const { context, camera } = pen;
    const blocks = TILE << level;
    // Whole device pixels, or seams would show between tiles.
    const snap = (pixels: number): number => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
    const [left, top] = camera.toScreen([x * blocks, z * blocks]).map(snap);
    const [right, bottom] = camera.toScreen([(x + 1) * blocks, (z + 1) * blocks]).map(snap);
    for (let up = 0; up <= 7; up++) {
      const image = this.entries.get(keyOf(level + up, x >> up, z >> up))?.image;
      if (!image) continue;
      const size = TILE >> up;
      const [fromX, fromY] = [x, z].map((index) => (index & ((1 << up) - 1)) * size);
      context.imageSmoothingEnabled = level + up > 0;
      return context.drawImage(image, fromX, fromY, size, size, left, top, right - left, bottom - top);
    }
    if (!mayGoFiner || level === 0) return;
    for (let i = 0; i < 4; i++)
      this.drawTile(pen, { level: level - 1, x: x * 2 + (i & 1), z: z * 2 + (i >> 1) }, false);
  }
}
