import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { interleave, ticker } from '../interleave.js';
import { lengths } from '../measure.js';
import { openPlains } from './plains.js';

/** A live world writes once a second. These ticks run flat out, so writes go by their count and not by the clock. */
const TICKS_PER_WRITE = 20;

/** The same `plains` with no store and with a SQLite file, taking turns. Gives a row for each. */
export async function measure({ creatures, threads, brief }) {
  const folder = mkdtempSync(join(tmpdir(), 'teeming-bench-'));
  const store = { url: join(folder, 'realm.db'), writeEveryMs: 1e9 };
  const usual = brief ? { warmUp: 10, count: 100 } : { warmUp: 500, count: 1200 };
  const plays = [];
  try {
    for (const options of [{}, { store }]) plays.push(await play({ creatures, threads, options }));
    const times = await interleave(
      plays.map(({ step }) => step),
      usual,
    );
    return plays.map(({ world, samples }, i) => {
      const { alive, killed, store: stored } = world.stats();
      const warm = samples.slice(lengths(usual).warmUp);
      return {
        name: stored ? 'plains, store' : 'plains',
        ...times[i],
        meanMs: warm.reduce((sum, ms) => sum + ms, 0) / warm.length,
        creatures: alive,
        threads,
        kills: killed,
        writes: stored?.writes,
        hash: world.hash(),
      };
    });
  } finally {
    await Promise.allSettled(plays.map(({ world }) => world.close()));
    rmSync(folder, { recursive: true });
  }
}

async function play(settings) {
  const { world, bots } = await openPlains(settings);
  // The players' rows come before their first tick, so that both worlds tell the same story.
  bots.send();
  await world.flush();
  const samples = [];
  function send() {
    // On the clock, since gathering a write is the main thread's work. The write itself overlaps the next ticks.
    if (samples.length % TICKS_PER_WRITE === 0) void world.flush();
    bots.send();
  }
  const tick = ticker({ world, bots: { ...bots, send } });
  async function step() {
    samples.push(await tick());
    return samples.at(-1);
  }
  return { world, step, samples };
}
