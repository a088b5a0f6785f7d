/** Ten times the crowd should cost about ten times as much. */
import { ratio } from '../rows.js';
import type { Options, Result, Row } from '../settings.ts';

const CROWDS = [
  { crowd: 'healers', label: 'healers', size: 200 },
  { crowd: 'attackers', label: 'attackers on one player', size: 500 },
  { crowd: 'players', label: 'players in one spot', size: 100 },
];

export default {
  async run(row: Row, { threads = 0, brief }: Options): Promise<void> {
    for (const { crowd, label, size } of CROWDS) {
      const measure = (count: number): Promise<Result> =>
        row(`${count} ${label}`, { workload: 'crowds', crowd, count, threads });
      const fewer = brief ? size / 10 : size;
      const few = await measure(fewer);
      const many = await measure(fewer * 10);
      many.note = `p50 ${ratio(many.p50, few.p50)} and p99 ${ratio(many.p99, few.p99)} that of ${fewer}`;
    }
  },
};
