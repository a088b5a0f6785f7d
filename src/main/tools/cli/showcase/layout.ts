/** Lays square plots side by side. */
import { CHUNK_SIZE } from '../../../../shared/navigation/chunks.ts';
import type { Patch } from '../../../content/schema/terrain.ts';
import type { PlacedRule, Position, WorldOptions } from '../../../world/api.ts';
import type { Post } from '../bots/posts.ts';

export const FLOOR = 64;
/** Half the side of the largest plot. A radius beyond it reaches into the neighbours. */
export const MOST_ROOM = 256;

/** What a plot adds to the world. */
export interface PlotContents {
  patches?: Patch[];
  spawnPoints?: WorldOptions['spawnPoints'];
  markers?: PlacedRule[];
  beacons?: PlacedRule[];
  suppressors?: PlacedRule[];
  posts?: Post[];
}

export interface Plot {
  /** For a `point`, its role. */
  rule: string;
  kind: 'world' | 'beacon' | 'marker' | 'suppression' | 'point';
  /** How far from its centre it needs to be left alone. */
  room: number;
  /** The ground that it gives a rule that spawns, in words. */
  assumed?: string;
  /** `name` is one that no other plot has. */
  build(centre: Position, name: string): PlotContents;
}

export interface PlacedPlot extends Plot {
  centre: Position;
}

/** In rows, largest first, each on whole chunks. The map starts at 0,0. */
export function layOut(plots: readonly Plot[]): { plots: PlacedPlot[]; size: [number, number] } {
  const sideOf = ({ room }: Plot): number => Math.ceil((Math.min(room, MOST_ROOM) * 2) / CHUNK_SIZE) * CHUNK_SIZE;
  const width = Math.sqrt(plots.reduce((area, plot) => area + sideOf(plot) * sideOf(plot), 0));
  const size: [number, number] = [CHUNK_SIZE, CHUNK_SIZE];
  let [x, z] = [0, 0];
  const placed = plots
    .toSorted((a, b) => sideOf(b) - sideOf(a))
    .map((plot): PlacedPlot => {
      const side = sideOf(plot);
      if (x >= width) [x, z] = [0, size[1]];
      const centre: Position = [x + side / 2, FLOOR, z + side / 2];
      x += side;
      size[0] = Math.max(size[0], x);
      size[1] = Math.max(size[1], z + side);
      return { ...plot, centre };
    });
  return { plots: placed, size };
}
