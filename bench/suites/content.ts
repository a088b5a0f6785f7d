/** What spells and hostile groups add to `plains`. */
import { ratio } from '../rows.js';
import type { Options, Row } from '../settings.ts';

const VARIANTS = { 'one spell': 'spell', 'hostile to an absent group': 'hostile' };

export default {
  async run(row: Row, { creatures, threads = 0, brief }: Options): Promise<void> {
    const settings = { workload: 'plains', creatures: creatures ?? (brief ? 1000 : 100_000), threads };
    const plain = await row('plains', settings);
    for (const [label, variant] of Object.entries(VARIANTS)) {
      const result = await row(`plains, ${label}`, { ...settings, variant });
      result.note = `${ratio(result.p50, plain.p50)} plains`;
    }
  },
};
