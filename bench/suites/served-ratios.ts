import { ratio } from '../rows.js';
import type { Options, Result } from '../settings.ts';

export default {
  async run(row: (label: string, settings: object) => Promise<Result[]>, { creatures, brief }: Options): Promise<void> {
    const settings = { workload: 'served-ratios', creatures: creatures ?? (brief ? 2000 : 1_000_000) };
    const [floor, inline, onTwo] = await row('served', settings);
    if (inline.hash !== onTwo.hash) throw new Error('the hash on two workers is not the hash inline');
    const againstFloor = ({ p50, p99 }: Result): string =>
      `p50 ${ratio(p50, floor.p50)} and p99 ${ratio(p99, floor.p50)} the floor's p50`;
    inline.note = againstFloor(inline);
    onTwo.note = `${againstFloor(onTwo)}; ${ratio(inline.p50, onTwo.p50)} as fast as inline`;
  },
};
