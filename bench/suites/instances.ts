/** Many dungeon instances on one pool and one database, beside one world that holds as many creatures and players. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createPool, createWorld, type World, type WorkerPool } from '../../dist/index.js';
import { interleave } from '../interleave.js';
import { ratio } from '../rows.js';

const CREATURES = 50;
const PLAYERS = 5;
/** The side of one dungeon, in blocks. */
const SIDE = 64;
/** Each player kills what attacks it this often, in ticks. */
const STRIKE_EVERY = 20;

interface Result {
  p50: number;
  creatures: number;
  kills: number;
  memoryMb?: number;
  note?: string;
}

interface Player {
  key: string;
  x: number;
  z: number;
}

interface Instance {
  world: World;
  /** Sends the players' inputs, ticks, and goes through the events. */
  tick(): Promise<void>;
}

/** One world with this many dungeons side by side. */
async function open(name: string, dungeons: number, pool: WorkerPool, url: string): Promise<Instance> {
  const across = Math.ceil(Math.sqrt(dungeons));
  const centres = Array.from({ length: dungeons }, (_, i) => ({
    x: ((i % across) + 0.5) * SIDE,
    z: (Math.floor(i / across) + 0.5) * SIDE,
  }));
  const world = await createWorld({
    seed: name,
    pool,
    store: { url, world: name },
    terrain: { min: [0, 0], max: [across * SIDE, Math.ceil(dungeons / across) * SIDE] },
    templates: { Ghoul: { detectionRange: 4, respawnTimerMs: 15_000, bodyRemoveTimerMs: 10_000 } },
    spawnPoints: centres.map(({ x, z }, i) => ({
      name: `hall${i}`,
      template: 'Ghoul',
      at: [x, 64, z],
      radius: 24,
      count: CREATURES,
    })),
  });
  const players: Player[] = centres.flatMap(({ x, z }, i) =>
    Array.from({ length: PLAYERS }, (_, n) => ({ key: `${name}/${i}/${n}`, x: x - 20, z: z - 16 + n * 8 })),
  );
  for (const { key, x, z } of players) world.send({ type: 'join', player: key, at: [x, 64, z] });
  await world.flush();
  const attackers = new Map<string, number>();
  let ticks = 0;
  async function tick(): Promise<void> {
    const walked = Math.abs((++ticks % 400) - 200) / 5;
    for (const { key, x, z } of players) world.movePlayer(key, x + walked, 64, z);
    if (ticks % STRIKE_EVERY === 0) {
      for (const [by, creature] of attackers) world.send({ type: 'hit', creature, by, damage: 100 });
      attackers.clear();
    }
    for (const event of (await world.tick()).events) {
      if (event.type === 'aggro' && typeof event.target === 'string') attackers.set(event.target, event.creature);
    }
  }
  return { world, tick };
}

const tickAll = (instances: Instance[]) => async (): Promise<number> => {
  const start = performance.now();
  await Promise.all(instances.map((instance) => instance.tick()));
  return performance.now() - start;
};

function workOf(instances: Instance[]): Pick<Result, 'creatures' | 'kills'> {
  const stats = instances.map(({ world }) => world.stats());
  return {
    creatures: stats.reduce((sum, { alive }) => sum + alive, 0),
    kills: stats.reduce((sum, { killed }) => sum + killed, 0),
  };
}

export default {
  async run(
    row: (label: string, settings: null, result: Result) => Promise<Result>,
    { creatures, brief }: { creatures?: number; brief: boolean },
  ): Promise<void> {
    const count = (creatures ?? (brief ? 1000 : 100_000)) / CREATURES;
    const folder = mkdtempSync(join(tmpdir(), 'teeming-bench-'));
    const pool = createPool({ threads: 2 });
    const [many, one, alone]: Instance[][] = [[], [], []];
    try {
      const before = process.memoryUsage.rss();
      while (many.length < count) many.push(await open(`instance${many.length}`, 1, pool, join(folder, 'many.db')));
      const memoryMb = Math.round((process.memoryUsage.rss() - before) / 2 ** 20);
      one.push(await open('realm', count, pool, join(folder, 'one.db')));
      alone.push(await open('alone', 1, pool, join(folder, 'alone.db')));
      const lengths = brief ? { warmUp: 10, count: 40 } : { warmUp: 200, count: 600 };
      const [manyMs, oneMs, aloneMs] = await interleave([many, one, alone].map(tickAll), lengths);
      const single = await row('one instance', null, { ...aloneMs, ...workOf(alone) });
      const whole = await row('one world', null, { ...oneMs, ...workOf(one) });
      const split = await row(`${count} worlds`, null, { ...manyMs, ...workOf(many), memoryMb });
      const against = (other: Result): string => ratio(split.p50 / split.creatures, other.p50 / other.creatures);
      split.note = `per creature, ${against(whole)} one world and ${against(single)} one instance`;
    } finally {
      await Promise.allSettled([...many, ...one, ...alone].map(({ world }) => world.close()));
      await pool.close();
      rmSync(folder, { recursive: true });
    }
  },
};
