/** What a real game's content adds to `served`. */
import { ratio } from '../rows.js';
import type { Options, Row } from '../settings.ts';

export default {
  async run(row: Row, { creatures, threads, brief }: Options): Promise<void> {
    for (const count of threads === undefined ? [0, 2] : [threads]) {
      const settings = { creatures: creatures ?? (brief ? 2000 : 1_000_000), threads: count };
      const served = await row('served', { ...settings, workload: 'served' });
      const realm = await row('realm', { ...settings, workload: 'realm' });
      realm.note = `p50 ${ratio(realm.p50, served.p50)} and p99 ${ratio(realm.p99, served.p99)} served's`;
    }
  },
};
