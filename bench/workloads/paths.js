import { createWorld } from 'teeming';
import { readMap, readScenarios } from '../data.js';
import { timeCalls } from '../measure.js';

/** Every scenario of one map, through `findPath`. */
export async function measure({ map, brief }) {
  const world = await createWorld({ threads: 0, terrain: { rows: readMap(map) } });
  const scenarios = readScenarios(map).filter((_, i) => !brief || i % 50 === 0);
  for (const { from, to } of scenarios.filter((_, i) => i % 5 === 0)) await world.findPath(from, to);
  let done = 0;
  let right = 0;
  const start = performance.now();
  const times = await timeCalls(scenarios.length, async () => {
    const { from, to, length } = scenarios[done++];
    if (Math.abs(((await world.findPath(from, to))?.length ?? 0) - length) < 0.01) right++;
  });
  const perSecond = done / ((performance.now() - start) / 1000);
  await world.close();
  return { ...times, searches: done, right, perSecond };
}
