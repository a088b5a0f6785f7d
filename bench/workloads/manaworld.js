import { createWorld } from 'teeming';
import { createBots } from '../../examples/manaworld/bots.js';
import { convert } from '../../examples/manaworld/convert.js';
import { dataPath } from '../data.js';
import { measureTicks } from '../measure.js';

export async function measure({ threads, brief }) {
  const { options, maps } = convert(dataPath('manaworld'));
  const world = await createWorld({ ...options, threads });
  return measureTicks(world, { bots: createBots(world, maps, 500), warmUp: brief ? 10 : 600, ticks: brief ? 20 : 600 });
}
