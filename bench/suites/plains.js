import { againstFloor, inlineAndOnTwo } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    for (const size of creatures ? [creatures] : brief ? [2000] : [10_000, 100_000, 1_000_000]) {
      const floor = await row('floor', { workload: 'floor', creatures: size });
      const inline = await inlineAndOnTwo(row, 'plains', { workload: 'plains', creatures: size });
      inline.note = againstFloor(inline, floor);
    }
  },
};
