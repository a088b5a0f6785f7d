/** `plains` in real time, with the inspector's page open in Chromium. The times are those of reading one frame. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import type { World } from 'teeming';
import { percentiles } from '../measure.js';
import type { Result, Settings } from '../settings.ts';
import { openPlains } from './plains.js';

const CHROMIUM =
  process.env.CHROMIUM_PATH ??
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
/** Pixels to a block, for all but the whole world. The middle one has nearly as many dots as are ever drawn. */
const VIEWS = { 'whole world': null, 'most dots': 1.5, 'close up': 6 };

interface Reader {
  frame(...query: unknown[]): Uint8Array;
}

export async function measure({ creatures, threads, brief }: Settings): Promise<(Result & { name: string })[]> {
  if (!CHROMIUM) throw new Error('chromium is not on PATH: install it, or set CHROMIUM_PATH');
  const { world, bots } = await openPlains({ creatures, threads, options: {} });
  for (let i = 0; i < (brief ? 5 : 200); i++) await world.tick();
  const reads = timeReads(world);
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const { url } = await world.inspect();
    world.start(({ events }) => {
      bots.think(events);
      bots.send();
    });
    const page = await browser.newPage({ viewport: { width: 1366, height: 657 } });
    await page.goto(url);
    await page.waitForURL(/#\d/);
    const [x, z] = new URL(page.url()).hash.slice(1).split(',');
    const rows = [];
    for (const [name, scale] of Object.entries(VIEWS)) {
      if (scale !== null) await page.goto(`${url}#${x},${z},${scale}`);
      // For the terrain's tiles, which are fetched once.
      await setTimeout(brief ? 500 : 4000);
      rows.push({ name, threads, ...(await watch(world, page, reads, brief ? 1500 : 10_000)) });
    }
    return rows;
  } finally {
    await Promise.all([browser.close(), world.close()]);
  }
}

/** Gives the list to which the time of each frame's read is added. */
function timeReads(world: World): number[] {
  const { map } = (world as unknown as { queries: { map: Reader } }).queries;
  const read = map.frame.bind(map);
  const times: number[] = [];
  map.frame = (...query) => {
    const start = performance.now();
    const bytes = read(...query);
    times.push(performance.now() - start);
    return bytes;
  };
  return times;
}

async function watch(world: World, page: Page, reads: number[], forMs: number): Promise<Result> {
  const tools = await page.context().newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async (): Promise<number> =>
    1000 * (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value;
  const before = { busyMs: await busyMs(), ticks: world.stats().ticks, at: performance.now() };
  reads.length = 0;
  await setTimeout(forMs);
  const times = [...reads];
  const { ticks, alive } = world.stats();
  const perSecond = (count: number): string => ((count * 1000) / (performance.now() - before.at)).toFixed(1);
  const rates = `${perSecond(times.length)} frames and ${perSecond(ticks - before.ticks)} ticks a second`;
  const pageMs = ((await busyMs()) - before.busyMs) / times.length;
  return { ...percentiles(times), creatures: alive, note: `${rates}; the page takes ${pageMs.toFixed(1)} ms a frame` };
}
