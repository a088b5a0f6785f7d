import type { Options, Row } from '../settings.ts';

export default {
  async run(row: Row, { creatures, threads = 2, brief }: Options): Promise<void> {
    await row('inspector', { workload: 'inspector', creatures: creatures ?? (brief ? 2000 : 1_000_000), threads });
  },
};
