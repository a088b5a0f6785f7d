import { ratio } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    const [start, ...later] = await row('memory', {
      workload: 'memory',
      creatures: creatures ?? (brief ? 1000 : 10_000),
    });
    for (const then of later) {
      then.note = `${ratio(then.memoryMb, start.memoryMb)} the memory at the start, ${ratio(then.heapMb, start.heapMb)} the heap`;
    }
  },
};
