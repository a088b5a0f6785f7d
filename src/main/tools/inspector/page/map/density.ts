import { CHUNK_SIZE } from '../../../../../shared/navigation/chunks.ts';
import { type Frame, STATES } from '../../../../queries/map/protocol.ts';
import { DENSITY_RAMP, mix } from '../colours.ts';
import { byId, show } from '../dom.ts';
import { brief, roundUp } from '../words.ts';
import type { Pen } from './shapes.ts';

/** This share of the occupied cells is within the scale, so that one swarm does not leave the rest dark. */
const COVERED = 0.99;

/** The scale is set from about this many cells. */
const SCALE_SAMPLES = 2000;
/** The ramp, as whole pixels. */
const SHADES = new Uint32Array(
  Uint8ClampedArray.from(
    Array.from({ length: 256 }, (_, shade) => {
      const along = (shade / 256) * (DENSITY_RAMP.length - 1);
      const stop = Math.floor(along);
      return [...mix(DENSITY_RAMP[stop], DENSITY_RAMP[stop + 1], along - stop), Math.min(225, 170 + along * 40)];
    }).flat(),
  ).buffer,
);

/** The heat map that stands in for too many creatures. */
export class Density {
  private readonly canvas = document.createElement('canvas');
  private painted: Frame | null = null;
  /** Creatures to a chunk, at the bright end. */
  private top = 0;

  constructor() {
    const stops = DENSITY_RAMP.map((colour) => `rgb(${colour.join(' ')})`);
    byId('ramp').style.background = `linear-gradient(90deg, ${stops.join(', ')})`;
  }

  draw({ context, camera }: Pen, frame: Frame): void {
    const { grid, origin } = frame;
    byId('density').hidden = !grid;
    if (!grid) return;
    if (frame !== this.painted) this.paint(frame, grid);
    this.painted = frame;
    const size = grid.cell * camera.scale;
    const { minX, minZ, maxX, maxZ } = frame.terrain.extent ?? camera.area();
    context.save();
    // Smoothing would blur it over the world's edge. Only parked creatures can truly be out there.
    if (frame.counts[STATES.indexOf('parked')] === 0) {
      context.beginPath();
      context.rect(camera.left(minX), camera.top(minZ), (maxX - minX) * camera.scale, (maxZ - minZ) * camera.scale);
      context.clip();
    }
    context.imageSmoothingEnabled = true;
    context.drawImage(this.canvas, ...camera.toScreen(origin), grid.columns * size, grid.rows * size);
    context.restore();
  }

  private paint({ density }: Frame, { cell, columns, rows }: NonNullable<Frame['grid']>): void {
    const counts = soften(density, columns);
    const perChunk = (CHUNK_SIZE / cell) ** 2;
    const stride = Math.ceil(counts.length / SCALE_SAMPLES) | 1;
    const occupied = counts.filter((count, i) => count > 0 && i % stride === 0).sort();
    const some = counts.find((count) => count > 0) ?? 1;
    const atShare = (share: number): number => (occupied[Math.floor(occupied.length * share)] ?? some) * perChunk;
    // An even spread falls in the middle of the scale, where a thicker or thinner patch would show.
    const high = Math.max(atShare(COVERED), 1.8 * atShare(0.5));
    // The scale stays put while it fits, or the whole map would flicker.
    if (high > this.top || high < this.top / 2.5) this.top = roundUp(high * 1.1, [1, 1.5, 2, 3, 4, 5, 6, 8]);
    show('density-top', `${brief(this.top)} a chunk`);
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    const shadesEach = (SHADES.length * perChunk) / this.top;
    for (let i = 0; i < counts.length; i++) {
      if (counts[i] > 0) pixels[i] = SHADES[Math.min(SHADES.length - 1, Math.floor(counts[i] * shadesEach))];
    }
    Object.assign(this.canvas, { width: columns, height: rows }).getContext('2d')!.putImageData(image, 0, 0);
  }
}

/** Averages each occupied cell with its occupied neighbours, which calms the noise of sampling and keeps edges. */
function soften(cells: Float32Array, columns: number): Float32Array {
  const softened = new Float32Array(cells.length);
  for (let i = 0; i < cells.length; i++) {
    if (cells[i] === 0) continue;
    const column = i % columns;
    const north = i >= columns ? cells[i - columns] : 0;
    const south = i + columns < cells.length ? cells[i + columns] : 0;
    const west = column > 0 ? cells[i - 1] : 0;
    const east = column < columns - 1 ? cells[i + 1] : 0;
    const weight = 2 + Math.sign(north) + Math.sign(south) + Math.sign(west) + Math.sign(east);
    softened[i] = (2 * cells[i] + north + south + west + east) / weight;
  }
  return softened;
}
