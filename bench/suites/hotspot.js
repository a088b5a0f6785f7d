import { inlineAndOnTwo } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    for (const size of creatures ? [creatures] : brief ? [2000] : [20_000, 80_000]) {
      await inlineAndOnTwo(row, 'hotspot', { workload: 'hotspot', creatures: size });
    }
  },
};
