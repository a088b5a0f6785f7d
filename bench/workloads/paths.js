import { createWorld } from 'teeming';
import { readMap } from '../data.js';
import { scenariosOf, timeSearches } from '../searches.js';

/** Every scenario of one map, through `findPath`. The timed world is new, so filling its caches is on the clock. */
export async function measure({ map, brief }) {
  const { scenarios, warmUp } = scenariosOf(map, brief);
  const searchAll = async (list) => {
    const world = await createWorld({ threads: 0, terrain: { rows: readMap(map) } });
    const row = await timeSearches(list, async ({ from, to }) => (await world.findPath(from, to))?.length);
    await world.close();
    return row;
  };
  for (let i = 0; i < warmUp.rounds; i++) await searchAll(warmUp.scenarios);
  return searchAll(scenarios);
}
