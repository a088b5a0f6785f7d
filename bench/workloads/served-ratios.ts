/** The served floor, and `served` inline and on two workers, taking turns so that the machine's drift is the same for all. */
import { interleave, ticker } from '../interleave.js';
import type { Result, Settings } from '../settings.ts';
import { openPlains } from './plains.js';
import { populate, step } from './served-floor.ts';

function floorStep(): number {
  const start = performance.now();
  step();
  return performance.now() - start;
}

export async function measure({ creatures, brief }: Settings): Promise<(Result & { name: string })[]> {
  populate();
  const opened = [];
  for (const threads of [0, 2]) {
    const { world, bots } = await openPlains({ creatures, threads, options: { viewRadius: 32 } });
    opened.push({ world, bots, serve: () => bots.keys.forEach((key: string) => world.feed(key)) });
  }
  const lengths = brief ? { warmUp: 10, count: 20 } : { warmUp: 500, count: 600, settle: 1 };
  const [floor, ...times] = await interleave([floorStep, ...opened.map(ticker)], lengths);
  const rows = opened.map(({ world }, i) => {
    const { alive, threads } = world.stats();
    return { name: 'served', ...times[i], creatures: alive, threads, hash: world.hash() };
  });
  for (const { world } of opened) await world.close();
  return [{ name: 'served floor', ...floor, creatures, threads: 0 }, ...rows];
}
