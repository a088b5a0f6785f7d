import { interleave, ticker } from '../interleave.js';
import { step } from './floor.js';
import { openPlains } from './plains.js';

function floorStep() {
  const start = performance.now();
  step();
  return performance.now() - start;
}

/** The floor, and `plains` inline and on two workers, taking turns so that the machine's drift is the same for all. */
export async function measure({ creatures, brief }) {
  const opened = [await openPlains({ creatures, threads: 0 }), await openPlains({ creatures, threads: 2 })];
  const lengths = brief ? { warmUp: 10, count: 20 } : { warmUp: 500, count: 600, settle: 1 };
  const [floor, ...times] = await interleave([floorStep, ...opened.map(ticker)], lengths);
  const rows = opened.map(({ world }, i) => {
    const { alive, threads } = world.stats();
    return { name: 'plains', ...times[i], creatures: alive, threads, hash: world.hash() };
  });
  for (const { world } of opened) await world.close();
  return [{ name: 'floor', ...floor, creatures, threads: 0 }, ...rows];
}
