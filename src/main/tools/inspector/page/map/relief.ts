/** Colours a tile. The ground is kept dark and dull, so that what lives on it stands out. */
import { Ground, type Mesh, TILE, type Tile } from '../../../../queries/map/protocol.ts';
import { mix, type Rgb } from '../colours.ts';

const ROCK: Rgb = [22, 26, 32];
const GRASS: Rgb = [56, 82, 58];
const WATER: Rgb = [36, 88, 128];
const LAVA: Rgb = [190, 78, 30];

/** Content gives its ground names but no colours, so common words stand for them. */
const GROUNDS: [RegExp, Rgb][] = [
  [/snow|\bice|frost|glaci|tundra/, [132, 148, 162]],
  [/sand|desert|beach|dune|silt|shore/, [106, 97, 70]],
  [/leaf|forest|wood|moss|jungle/, [36, 62, 48]],
  [/grass|turf|meadow|plain|field/, GRASS],
  [/swamp|marsh|bog|mud/, [58, 64, 44]],
  [/cobble|brick|road|path|town|village|plank/, [98, 92, 88]],
  [/stone|rock|slate|cave|gravel|mountain/, [68, 74, 88]],
  [/dirt|clay|earth/, [86, 68, 52]],
];

function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1) >>> 3;
  return hash;
}

export function groundColour({ block, environment }: Mesh['palette'][number]): Rgb {
  const known = [block, environment]
    .map((name) => GROUNDS.find(([words]) => words.test(name.toLowerCase().replaceAll('_', ' ')))?.[1])
    .find(Boolean);
  // Each pair of names has a tint of its own, so that a border between environments shows.
  const hash = hashOf(`${block} ${environment}`);
  const tint: Rgb = [48 + (hash & 63), 56 + ((hash >> 6) & 63), 44 + ((hash >> 12) & 63)];
  return mix(known ?? GRASS, tint, known ? 0.12 : 0.5);
}

export function paintTile({ palette, floor, look, ground, depth }: Tile, level: number): HTMLCanvasElement {
  const grounds = palette.map(groundColour);
  const fluids = palette.map(({ fluid }) => (/lava|magma/i.test(fluid) ? LAVA : WATER));
  const image = new ImageData(TILE, TILE);
  const surface = (i: number): number => floor[i] + depth[i];
  for (let pixel = 0; pixel < TILE * TILE; pixel++) {
    const [column, row] = [pixel % TILE, Math.floor(pixel / TILE)];
    const i = (row + 1) * (TILE + 1) + column + 1;
    if (ground[i] === Ground.unloaded) continue;
    const neighbours = [i - 1, i - TILE - 1];
    let colour = ROCK;
    let light = 1;
    if (ground[i] === Ground.solid) {
      // Scattered rocks are toned down, and more so from afar, or they would be taken for creatures.
      const isLone = [...neighbours, i + 1, i + TILE + 1].every((other) => ground[other] !== Ground.solid);
      const open = neighbours.find((other) => ground[other] >= Ground.open);
      if (open !== undefined) colour = mix(ROCK, grounds[look[open]], level > 0 ? 0.75 : isLone ? 0.45 : 0.15);
    } else {
      colour = grounds[look[i]];
      if (depth[i] > 0) colour = mix(colour, fluids[look[i]], Math.min(1, 0.55 + depth[i] * 0.2));
      // Lit from the north-west, and lighter the higher it is.
      let rise = 0;
      for (const other of neighbours) if (ground[other] >= Ground.open) rise += surface(i) - surface(other);
      light += 0.3 * Math.tanh(rise / (3 * Math.sqrt(1 << level))) + 0.3 * Math.tanh((floor[i] - 64) / 14);
      if (ground[i] === Ground.overCave && (column + row) % 4 === 0) light *= 0.84;
      if (level === 0) light += ((Math.imul(pixel * pixel + 7, 0x9e3779b1) >>> 24) / 255 - 0.5) * 0.05;
    }
    for (let channel = 0; channel < 3; channel++) image.data[pixel * 4 + channel] = colour[channel] * light;
    image.data[pixel * 4 + 3] = 255;
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: TILE, height: TILE });
  canvas.getContext('2d')!.putImageData(image, 0, 0);
  return canvas;
}
