import { onEachThreadCount } from '../rows.js';

export default {
  async run(row, { creatures, threads, brief }) {
    for (const size of creatures ? [creatures] : brief ? [2000] : [20_000, 80_000]) {
      await onEachThreadCount(row, 'hotspot', { workload: 'hotspot', creatures: size }, threads);
    }
  },
};
