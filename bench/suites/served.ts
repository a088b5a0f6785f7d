import { onEachThreadCount, ratio } from '../rows.js';
import type { Options, Result, Row } from '../settings.ts';

export default {
  async run(row: Row, { creatures, threads, brief }: Options): Promise<void> {
    for (const size of creatures ? [creatures] : brief ? [2000] : [100_000, 1_000_000]) {
      const floor = await row('served floor', { workload: 'served-floor', creatures: size });
      const results: Result[] = await onEachThreadCount(
        row,
        'served',
        { workload: 'served', creatures: size },
        threads,
      );
      for (const served of results) {
        const againstFloor = `p50 ${ratio(served.p50, floor.p50)} and p99 ${ratio(served.p99, floor.p50)} the floor's p50`;
        served.note = served.note ? `${againstFloor}; ${served.note}` : againstFloor;
      }
    }
  },
};
