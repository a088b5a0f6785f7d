/** A tick that refreshes every published key, and in which a script reads one. Ten times the keys, ten times the cost. */
import { createWorld } from '../../dist/index.js';
import { timeCalls } from '../measure.js';
import { ratio } from '../rows.js';

interface Result {
  p50: number;
  threads: number;
  note?: string;
}

async function measure(keys: number, threads: number, ticks: number): Promise<Result> {
  const world = await createWorld({
    threads,
    terrain: { min: [0, 0], max: [32, 32] },
    scripts: [new URL('../workloads/published-script.js', import.meta.url)],
    templates: { Reader: { script: 'reader' } },
    spawnPoints: [{ name: 'readers', template: 'Reader', at: [16, 64, 16] }],
  });
  let round = 0;
  const tick = async (): Promise<void> => {
    round++;
    for (let i = 0; i < keys; i++) world.send({ type: 'publish', key: `key${i}`, value: { round } });
    const { events } = await world.tick();
    if (round > 1 && !events.some((event) => event.type === 'custom' && event.data === round))
      throw new Error('the script did not read the new value');
  };
  for (let i = 0; i < ticks; i++) await tick();
  const times = await timeCalls(ticks, tick);
  await world.close();
  return { ...times, threads };
}

export default {
  async run(row: (label: string, settings: null, result: Result) => Promise<Result>, { brief }: { brief: boolean }) {
    const ticks = brief ? 10 : 200;
    for (const threads of [0, 2]) {
      const few = await row('200 published keys', null, await measure(200, threads, ticks));
      const many = await row('2,000 published keys', null, await measure(2000, threads, ticks));
      many.note = `${ratio(many.p50, few.p50)} the cost of 200`;
    }
  },
};
