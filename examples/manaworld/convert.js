// Turns The Mana World's server data into the options of one world. The folder holds db/, maps/ and spawns/.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CHUNK_SIZE } from 'teeming';

export const FLOOR = 64;
/** Maps are laid out in shelves this wide, with at least this much rock between any two. */
const SHELF_WIDTH = 2048;
const GAP = 16;
/** Bits of a creature's `Mode`. */
const Mode = { moves: 1, aggressive: 4, fights: 128 };
const SHORTEST_RESPAWN_MS = 1000;

/**
 * Returns `options` for `createWorld`, and `maps`. A map is `{ name, origin: [x, z], width, height, walkable }`, where
 * `walkable[z * width + x]` is 1 for an open cell, and its cell (x, z) is the world's column `origin + (x, z)`.
 */
export function convert(folder) {
  const maps = layOut(filesIn(join(folder, 'maps'), '.wlk').map(readMap));
  const mapsByName = new Map(maps.map((map) => [map.name, map]));
  const species = new Map(filesIn(join(folder, 'db'), '.txt').flatMap(readSpecies));
  const templates = {};
  const spawnPoints = [];
  for (const spawn of filesIn(join(folder, 'spawns'), '.txt').flatMap(readSpawns)) {
    const [map, kind] = [mapsByName.get(spawn.map), species.get(spawn.id)];
    if (!map) throw new Error(`${spawn.name}: there is no map ${spawn.map}`);
    if (!kind) throw new Error(`${spawn.name}: there is no creature ${spawn.id}`);
    // There the delay belongs to the area, and here to the template, so a species gets one for each delay.
    const respawnTimerMs = Math.max(spawn.afterDeathMs, SHORTEST_RESPAWN_MS);
    const template = `${kind.Name}/${respawnTimerMs / 1000}s`;
    templates[template] ??= { ...templateOf(kind), respawnTimerMs };
    spawnPoints.push({ name: spawn.name, template, count: spawn.count, ...areaOf(spawn, map) });
  }
  return { options: { seed: 'manaworld', terrain: { rows: draw(maps), floor: FLOOR }, templates, spawnPoints }, maps };
}

/** Whether a place in the world is on an open cell of this map. */
export function isOpen({ origin, width, height, walkable }, worldX, worldZ) {
  const x = Math.floor(worldX) - origin[0];
  const z = Math.floor(worldZ) - origin[1];
  return x >= 0 && z >= 0 && x < width && z < height && walkable[z * width + x] === 1;
}

function filesIn(folder, extension) {
  const names = readdirSync(folder).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => join(folder, name));
}

const linesOf = (file) => readFileSync(file, 'utf8').split(/\r?\n/);

function readMap(file) {
  const bytes = readFileSync(file);
  const [width, height] = [bytes.readUInt16LE(0), bytes.readUInt16LE(2)];
  const walkable = new Uint8Array(bytes.subarray(4, 4 + width * height)).map((cell) => (cell === 1 ? 0 : 1));
  return { name: basename(file, '.wlk'), width, height, walkable };
}

/** Each file names its columns in a comment. */
function readSpecies(file) {
  const rows = linesOf(file).map((line) => line.split(',').map((field) => field.trim()));
  const columns = rows.find(([first]) => first === '//ID');
  return rows
    .filter(([first]) => /^\d+$/.test(first))
    .map((row) => {
      const fields = columns.map((column, i) => [column, column === 'Name' ? row[i] : Number(row[i])]);
      return [Number(row[0]), Object.fromEntries(fields)];
    });
}

function readSpawns(file) {
  return linesOf(file).flatMap((line, index) => {
    const [place, type, , what] = line.split('|');
    if (type !== 'monster' || line.startsWith('//')) return [];
    const [map, ...numbers] = place.split(',');
    const [x, z, spanX, spanZ] = numbers.map(Number);
    // The first delay, which runs from the last spawn, has no counterpart here.
    const [id, count, , afterDeathMs] = what.split(',').map((field) => parseInt(field, 10));
    return [{ name: `${basename(file)}:${index + 1}`, map, x, z, spanX, spanZ, id, count, afterDeathMs }];
  });
}

function templateOf(kind) {
  const speed = kind.Mode & Mode.moves && kind.Speed > 0 ? 1000 / kind.Speed : 0;
  const drops = Array.from({ length: 10 }, (_, i) => [kind[`Drop${i}id`], kind[`Drop${i}%`]]);
  return {
    health: Math.max(1, kind.HP),
    experience: kind.EXP,
    speedWalk: speed,
    speedRun: speed,
    // Half a cell more, so that a reach of 1 covers the diagonals.
    attackRange: kind.Range1 + 0.5,
    attackDamage: Math.round((kind.ATK1 + kind.ATK2) / 2),
    attackIntervalMs: kind.Adelay,
    detectionRange: kind.Mode & Mode.aggressive ? kind.Range2 : 0,
    whenHit: kind.Mode & Mode.fights ? 'fight' : 'ignore',
    bodyRemoveTimerMs: 3000,
    loot: drops
      .filter(([item, rate]) => item > 0 && rate > 0)
      .map(([item, rate]) => ({ item: String(item), chance: Math.min(1, rate / 10_000) })),
  };
}

/** Cut to the map, so that an area never reaches its neighbour. A centre of 0,0 stands for all of it. */
function areaOf({ x, z, spanX, spanZ }, { origin, width, height }) {
  const edges = (centre, span, size) => {
    if (x === 0 && z === 0) return [0, size];
    const from = centre - (span >> 1);
    // An area wholly off the map becomes one cell of the rock beside it.
    return from >= size ? [size, size + 1] : [Math.max(0, from), Math.min(size, from + span + 1)];
  };
  const [[minX, maxX], [minZ, maxZ]] = [edges(x, spanX, width), edges(z, spanZ, height)];
  return { min: [origin[0] + minX, origin[1] + minZ], max: [origin[0] + maxX, origin[1] + maxZ] };
}

function layOut(maps) {
  const padded = (size) => Math.ceil((size + GAP) / CHUNK_SIZE) * CHUNK_SIZE;
  let [x, z, shelfHeight] = [0, 0, 0];
  return maps.map((map) => {
    if (x > 0 && x + map.width > SHELF_WIDTH) [x, z, shelfHeight] = [0, z + shelfHeight, 0];
    const origin = [x, z];
    x += padded(map.width);
    shelfHeight = Math.max(shelfHeight, padded(map.height));
    return { ...map, origin };
  });
}

function draw(maps) {
  const extent = (edge) => Math.max(...maps.map(edge));
  const columns = extent(({ origin, width }) => origin[0] + width);
  const rows = Array.from({ length: extent(({ origin, height }) => origin[1] + height) }, () =>
    Buffer.alloc(columns, '#'),
  );
  const open = '.'.charCodeAt(0);
  for (const { origin, width, walkable } of maps) {
    walkable.forEach((isWalkable, i) => {
      if (isWalkable) rows[origin[1] + Math.floor(i / width)][origin[0] + (i % width)] = open;
    });
  }
  return rows.map((row) => row.toString('latin1'));
}
