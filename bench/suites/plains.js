import { againstFloor, onEachThreadCount } from '../rows.js';

export default {
  async run(row, { creatures, threads, brief }) {
    for (const size of creatures ? [creatures] : brief ? [2000] : [10_000, 100_000, 1_000_000]) {
      const floor = await row('floor', { workload: 'floor', creatures: size });
      const [first] = await onEachThreadCount(row, 'plains', { workload: 'plains', creatures: size }, threads);
      first.note = againstFloor(first, floor);
    }
  },
};
