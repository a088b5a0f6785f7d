/** Ten creatures chase each player up and down the stairs of Recast's dungeon. Each ten players have a copy of it. */
import { readFileSync } from 'node:fs';
import { createWorld, type Position } from 'teeming';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { dataPath } from '../data.js';
import { noise } from '../random.js';
import type { Result, Settings } from '../settings.ts';
import { CHASERS_EACH, chasedPlayers, GHOUL, measureChases } from './dungeon.js';

const PLAYERS_EACH = 10;
/** Copies stand in rows of five, this far apart. */
const ROW = 5;
const SPACING = [96, 128];
/** On the floor of the largest hall. Players keep to the places that a way leads to from here. */
const HALL: Position = [-8, 10, -22];
const PLACES = 256;

const moved = ([x, y, z]: ArrayLike<number> & Iterable<number>, copy: number): Position => [
  x + (copy % ROW) * SPACING[0],
  y,
  z + Math.floor(copy / ROW) * SPACING[1],
];

function tile(copies: number): { positions: number[]; indices: number[] } {
  const [{ geometry }] = new OBJLoader().parse(readFileSync(dataPath('meshes', 'dungeon.obj'), 'utf8')).children;
  const corners: Float32Array = geometry.attributes.position.array;
  const positions: number[] = [];
  for (let copy = 0; copy < copies; copy++)
    for (let at = 0; at < corners.length; at += 3) positions.push(...moved(corners.subarray(at, at + 3), copy));
  return { positions, indices: Array.from({ length: positions.length / 3 }, (_, i) => i) };
}

export async function openMesh({ creatures, threads }: Settings) {
  const count = creatures / CHASERS_EACH;
  const mesh = tile(Math.ceil(count / PLAYERS_EACH));
  const world = await createWorld({ seed: 'mesh', threads, terrain: { mesh }, templates: { Ghoul: GHOUL } });
  const places: Position[] = [];
  for (let i = 0; places.length < PLACES; i++) {
    const path = await world.findPath(HALL, [noise(i, 1) * 75 - 25, 16, noise(i, 2) * 100 - 91]);
    if (path) places.push(path.points.at(-1)!);
  }
  const somewhere = (player: number, tick: number): Position =>
    moved(places[Math.floor(noise(player, tick) * PLACES)], Math.floor(player / PLAYERS_EACH));
  const players = Array.from({ length: count }, (_, i) => ({ key: `player-${i}`, at: somewhere(i, 0), route: [] }));
  for (const { key, at } of players)
    world.send({ type: 'place', spawnPoint: { name: key, template: 'Ghoul', at, radius: 8, count: CHASERS_EACH } });
  // A game's own physics would keep its players' feet on the floor.
  const stepTo = (from: Position, x: number, z: number): Position => world.queries.walk(from, x, z) ?? [x, from[1], z];
  return { ...chasedPlayers(world, players, somewhere, stepTo), mesh };
}

export async function measure(settings: Settings): Promise<Result> {
  return measureChases(await openMesh(settings), settings);
}
