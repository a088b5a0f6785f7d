/** Crowds in one small field, where comparing each member with every other would show. */
import { createWorld, type World, type WorldOptions } from '../../dist/index.js';
import { measureTicks } from '../measure.js';
import { noise } from '../random.js';
import type { Result, Settings } from '../settings.ts';

const MIDDLE = 64;
const FLOOR = 64;
const LASTING = 1_000_000;

interface Crowd {
  options: WorldOptions;
  players: number;
  /** Sends a tick's inputs, besides the players' moves. */
  act?: (world: World, tick: number) => void;
}

const pack = (count: number): WorldOptions['spawnPoints'] => [
  { name: 'pack', template: 'Wolf', at: [MIDDLE, FLOOR, MIDDLE], radius: 12, count },
];

const CROWDS: Record<string, (count: number) => Crowd> = {
  /** All fight one player and can heal. The player wounds each of them once in five seconds. */
  healers: (count) => ({
    options: {
      spells: { mend: { heal: 5, range: 20, cooldownMs: 1000 } },
      templates: { Wolf: { detectionRange: 30, health: LASTING, groups: ['Pack'], spellIds: ['mend'] } },
      spawnPoints: pack(count),
    },
    players: 1,
    act(world, tick) {
      for (let creature = 1 + (tick % 100); creature <= count; creature += 100)
        world.send({ type: 'hit', creature, by: 'player-0', damage: 10 });
    },
  }),
  attackers: (count) => ({
    options: { templates: { Wolf: { detectionRange: 30 } }, spawnPoints: pack(count) },
    players: 1,
  }),
  /** They all see the same 200 creatures, and each one's feed is taken. */
  players: (count) => ({
    options: { viewRadius: 32, templates: { Wolf: { detectionRange: 30 } }, spawnPoints: pack(200) },
    players: count,
  }),
};

export async function measure(settings: Settings & { crowd: string; count: number }): Promise<Result> {
  const { crowd, count, threads, brief } = settings;
  const { options, players, act } = CROWDS[crowd](count);
  const terrain: WorldOptions['terrain'] = { min: [0, 0], max: [MIDDLE * 2, MIDDLE * 2] };
  const world = await createWorld({ seed: crowd, threads, terrain, ...options });
  const keys = Array.from({ length: players }, (_, i) => `player-${i}`);
  for (const player of keys) world.send({ type: 'join', player, at: [MIDDLE, FLOOR, MIDDLE] });
  await world.tick();
  let tick = 0;
  function send(): void {
    tick++;
    keys.forEach((key, i) => {
      const angle = tick / 20 + noise(i) * 2 * Math.PI;
      world.movePlayer(key, MIDDLE + 3 * Math.cos(angle), FLOOR, MIDDLE + 3 * Math.sin(angle));
    });
    act?.(world, tick);
  }
  function serve(): void {
    if (options.viewRadius) for (const key of keys) world.feed(key);
  }
  const bots = { think(): void {}, send };
  return measureTicks(world, { bots, serve, warmUp: brief ? 20 : 400, ticks: brief ? 20 : 400 });
}
