import { CHUNK_SIZE, createWorld } from 'teeming';
import { isObstacle, streamLand } from '../land.js';
import { measureTicks } from '../measure.js';
import { createWalkers } from '../walkers.js';
import { content } from './plains.js';

const FLOOR = 64;

/** Two to a chunk, as in `plains`. They supply every creature, since rules take many ticks to fill a world. */
function spawnPointsOf(creatures, chunksWide) {
  const length = chunksWide * chunksWide * 2;
  return Array.from({ length }, (_, i) => {
    const min = [((i >> 1) % chunksWide) * CHUNK_SIZE, Math.floor((i >> 1) / chunksWide) * CHUNK_SIZE];
    const count = Math.floor(((i + 1) * creatures) / length) - Math.floor((i * creatures) / length);
    const max = [min[0] + CHUNK_SIZE, min[1] + CHUNK_SIZE];
    return { name: `point-${i}`, template: i & 1 ? 'Wolf' : 'Deer', min, max, count };
  });
}

/** Everything is in the options. `terrain.rows` has the obstacles of `plains`, but cannot hold its hills. */
function asOptions(chunksWide, spawnPoints) {
  const line = Array.from({ length: chunksWide * CHUNK_SIZE }, (_, i) => i);
  const rows = line.map((z) => line.map((x) => (isObstacle(x, z) ? '#' : '.')).join(''));
  return { options: { terrain: { rows, floor: FLOOR }, spawnPoints }, inputs: [] };
}

/** The rolling land of `plains` and the spawn points are all inputs to the first tick. */
async function asInputs(chunksWide, spawnPoints) {
  const inputs = [];
  const send = ({ type, chunk }) => inputs.push({ type, chunk: { ...chunk, columns: chunk.columns.slice() } });
  await streamLand({ send, tick() {} }, chunksWide, 'Meadow');
  for (const spawnPoint of spawnPoints) inputs.push({ type: 'place', spawnPoint });
  return { options: {}, inputs };
}

/** The world, as players who expect hills must see it. */
const levelled = (world) => ({
  send: (input) => world.send(input),
  creature: (id) => world.creature(id),
  creaturesNear: ([x, , z], radius) => world.creaturesNear([x, FLOOR, z], radius),
  movePlayer: (key, x, _, z) => world.movePlayer(key, x, FLOOR, z),
});

/** The host's making of its map is off the clock. */
async function start({ creatures, threads, given }, chunksWide) {
  const prepare = given === 'options' ? asOptions : asInputs;
  const { options, inputs } = await prepare(chunksWide, spawnPointsOf(creatures, chunksWide));
  const began = performance.now();
  const world = await createWorld({ templates: content.templates, seed: 'startup', threads, ...options });
  for (const input of inputs) world.send(input);
  await world.tick();
  return { world, startMs: performance.now() - began };
}

/** From `createWorld` to the end of the first tick, and then the same world's steady ticks. */
export async function measure({ brief, ...settings }) {
  const { creatures, given } = settings;
  const chunksWide = Math.ceil(Math.sqrt(creatures * 32) / CHUNK_SIZE);
  const { world, startMs } = await start(settings, chunksWide);
  const { alive } = world.stats();
  if (alive !== creatures) throw new Error(`Only ${alive} of ${creatures} creatures are alive after the first tick`);
  const players = { count: Math.ceil(creatures / 100), width: chunksWide * CHUNK_SIZE, hitTicks: 200, damage: 100 };
  const bots = createWalkers(given === 'options' ? levelled(world) : world, players);
  return { startMs, ...(await measureTicks(world, { bots, warmUp: brief ? 20 : 300, ticks: brief ? 20 : 600 })) };
}
