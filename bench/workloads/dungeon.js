import { createWorld } from 'teeming';
import { readMap } from '../data.js';
import { measureTicks } from '../measure.js';
import { noise } from '../random.js';

export const CHASERS_EACH = 10;
const STEP = 4 / 20;
const PILLAR_TOP = 70;
/** A chaser this near its player is keeping up. */
const CLOSE = 5;

export const GHOUL = { maxChaseDistance: 1000, speedRun: 4.5 };
export const ticksOf = (brief) => ({ warmUp: brief ? 10 : 400, ticks: brief ? 20 : 600 });
export const isClose = (x, z, { at }) => Math.hypot(x - at[0], z - at[2]) < CLOSE;

/** Ten creatures chase each player through the corridors. One player in ten stands on a pillar. */
export async function openDungeon({ creatures, threads }) {
  const rows = readMap('brc202d');
  const isRoomy = (x, z) => [-1, 0, 1].every((dz) => rows[z + dz]?.slice(x - 1, x + 2) === '...');
  const cells = rows.flatMap((row, z) =>
    Array.from(row, (_, x) => [x + 0.5, 64, z + 0.5]).filter((_, x) => isRoomy(x, z)),
  );
  const somewhere = (a, b) => cells[Math.floor(noise(a, b) * cells.length)];
  const players = Array.from({ length: creatures / CHASERS_EACH }, (_, i) => ({
    key: `player-${i}`,
    at: somewhere(i, 0),
    route: [],
    isOnPillar: i % 10 === 0,
  }));
  const pillars = players.filter(({ isOnPillar }) => isOnPillar);
  const world = await createWorld({
    seed: 'dungeon',
    threads,
    terrain: {
      rows,
      patches: pillars.map(({ at: [x, , z] }) => ({
        min: [x | 0, z | 0],
        max: [(x | 0) + 1, (z | 0) + 1],
        floor: PILLAR_TOP,
      })),
    },
    templates: { Ghoul: GHOUL },
    spawnPoints: players.map(({ key, at }) => ({
      name: key,
      template: 'Ghoul',
      at: [at[0] + 1, 64, at[2]],
      radius: 20,
      count: CHASERS_EACH,
    })),
  });
  for (const player of pillars) player.at = [player.at[0], PILLAR_TOP, player.at[2]];
  return { ...chasedPlayers(world, players, somewhere, (_, x, z) => [x, 64, z]), rows };
}

/** Walks each player from one `somewhere` to the next, and keeps its creatures after it. `stepTo` finds the floor. */
export function chasedPlayers(world, players, somewhere, stepTo) {
  for (const { key, at } of players) world.send({ type: 'join', player: key, at });

  async function walk(player, i, tick) {
    if (player.route.length === 0)
      player.route = ((await world.findPath(player.at, somewhere(i, tick)))?.points ?? []).reverse();
    const next = player.route.at(-1) ?? player.at;
    const [dx, dz] = [next[0] - player.at[0], next[2] - player.at[2]];
    const share = STEP / Math.sqrt(dx * dx + dz * dz);
    player.at =
      share >= 1
        ? (player.route.pop() ?? next)
        : stepTo(player.at, player.at[0] + dx * share, player.at[2] + dz * share);
  }

  let pulls = [];
  let tick = 0;
  const bots = {
    async think(events) {
      tick++;
      // Each creature is pulled when it spawns, and again whenever it has given up and gone home.
      pulls = events.filter(({ type }) => type === 'spawned' || type === 'returned').map(({ creature }) => creature);
      pulls = pulls.map((creature) => ({ type: 'hit', creature, by: world.creature(creature).source, damage: 0 }));
      for (const [i, player] of players.entries()) if (!player.isOnPillar) await walk(player, i, tick);
    },
    send() {
      for (const input of pulls) world.send(input);
      for (const { key, at } of players) world.movePlayer(key, at[0], at[1], at[2]);
    },
  };
  return { world, bots, players: new Map(players.map((player) => [player.key, player])) };
}

export async function measure(settings) {
  return measureChases(await openDungeon(settings), settings);
}

export async function measureChases({ world, bots, players }, { creatures, brief }) {
  const { warmUp, ticks } = ticksOf(brief);
  let tick = 0;
  let close = 0;
  const think = (events) => {
    if (++tick === warmUp + ticks) {
      close = world.creatures().filter(({ at, source }) => isClose(at[0], at[2], players.get(source))).length;
    }
    return bots.think(events);
  };
  return { ...(await measureTicks(world, { bots: { ...bots, think }, warmUp, ticks })), close: close / creatures };
}
