import { againstPeer } from '../rows.js';

/** A small world takes minutes of play to call its code often enough for V8 to optimise it, so it is also timed then. */
const RUNS = [{ creatures: 1000 }, { creatures: 1000, warmUp: 10_000 }, { creatures: 10_000 }, { creatures: 100_000 }];

export default {
  async run(row, { creatures, brief }) {
    for (const settings of creatures ? [{ creatures }] : brief ? RUNS.slice(0, 1) : RUNS) {
      const when = settings.warmUp ? `, after ${settings.warmUp} ticks` : '';
      const inline = await row(`plains${when}`, { workload: 'plains', threads: 0, ...settings });
      againstPeer(inline, await row(`Yuka${when}`, { peer: 'yuka', ...settings }));
    }
  },
};
