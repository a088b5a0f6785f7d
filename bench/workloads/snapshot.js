/** Saves `plains` while it goes on ticking. The stall is the longest that any one tick then takes beyond the usual. */
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorld } from 'teeming';
import { lengths, percentiles } from '../measure.js';
import { content, openPlains } from './plains.js';

export async function measure({ creatures, brief }) {
  const { world, bots } = await openPlains({ creatures, threads: 2 });
  let events = [];
  async function timeTick(first = () => {}) {
    bots.think(events);
    const start = performance.now();
    first();
    bots.send();
    ({ events } = await world.tick());
    return performance.now() - start;
  }
  const before = [];
  const { warmUp } = lengths({ warmUp: brief ? 20 : 400 });
  for (let i = 0; i <= warmUp; i++) before.push(await timeTick());
  const { p50 } = percentiles(before.slice(-100));

  const folder = mkdtempSync(join(tmpdir(), 'teeming-'));
  const path = join(folder, 'plains.snapshot');
  const hash = world.hash();
  const start = performance.now();
  let saveMs = 0;
  const during = [await timeTick(() => void world.save(path).then(() => (saveMs = performance.now() - start)))];
  while (saveMs === 0) during.push(await timeTick());
  const { alive } = world.stats();
  const peakMemoryMb = Math.round(process.resourceUsage().maxRSS / 1024);
  await world.close();

  const restoreStart = performance.now();
  const restored = await createWorld({ ...content, threads: 0, restore: path });
  const restoreMs = performance.now() - restoreStart;
  if (restored.hash() !== hash) throw new Error('The restored world is not the one that was saved');
  const bytes = statSync(path).size;
  rmSync(folder, { recursive: true });
  const { max, p50: duringMs } = percentiles(during);
  return {
    creatures: alive,
    threads: 2,
    p50,
    max,
    duringMs,
    stallMs: max - p50,
    saveMs,
    bytes,
    restoreMs,
    peakMemoryMb,
    hash,
  };
}
