import { CHUNK_SIZE } from '../../../../../shared/navigation/chunks.ts';
import { type Frame, STATES } from '../../../../queries/map/protocol.ts';
import { DENSITY_RAMP, mix } from '../colours.ts';
import { byId, show } from '../dom.ts';
import { brief, roundUp } from '../words.ts';
import type { Pen } from './shapes.ts';

/** This share of the occupied cells is within the scale, so that one swarm does not leave the rest dark. */
const COVERED = 0.99;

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
    const perChunk = soften(density, columns).map((count) => count * (CHUNK_SIZE / cell) ** 2);
    const occupied = perChunk.filter((value) => value > 0).sort();
    const atShare = (share: number): number => occupied[Math.floor(occupied.length * share)] ?? 1;
    // An even spread falls in the middle of the scale, where a thicker or thinner patch would show.
    const high = Math.max(atShare(COVERED), 1.8 * atShare(0.5));
    // The scale stays put while it fits, or the whole map would flicker.
    if (high > this.top || high < this.top / 2.5) this.top = roundUp(high * 1.1, [1, 1.5, 2, 3, 4, 5, 6, 8]);
    show('density-top', `${brief(this.top)} a chunk`);
    const image = new ImageData(columns, rows);
    perChunk.forEach((value, i) => {
      const along = Math.min(0.999, value / this.top) * (DENSITY_RAMP.length - 1);
      const stop = Math.floor(along);
      image.data.set(mix(DENSITY_RAMP[stop], DENSITY_RAMP[stop + 1], along - stop), i * 4);
      image.data[i * 4 + 3] = value > 0 ? Math.min(225, 170 + along * 40) : 0;
    });
    Object.assign(this.canvas, { width: columns, height: rows }).getContext('2d')!.putImageData(image, 0, 0);
  }
}

/** Averages each occupied cell with its occupied neighbours, which calms the noise of sampling and keeps edges. */
function soften(cells: Float32Array, columns: number): Float32Array {
  return cells.map((own, i) => {
    if (own === 0) return 0;
    const column = i % columns;
    const beside = [
      cells[i - columns],
      cells[i + columns],
      column > 0 ? cells[i - 1] : 0,
      column < columns - 1 ? cells[i + 1] : 0,
    ];
    let [total, weight] = [own * 2, 2];
    for (const count of beside) {
      if (count > 0) [total, weight] = [total + count, weight + 1];
    }
    return total / weight;
  });
}
