import { againstFloor, ratio } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    const settings = { workload: 'ratios', creatures: creatures ?? (brief ? 2000 : 1_000_000) };
    const [floor, inline, onTwo] = await row('ratios', settings);
    if (inline.hash !== onTwo.hash) throw new Error('the hash on two workers is not the hash inline');
    inline.note = againstFloor(inline, floor);
    onTwo.note = `${ratio(inline.p50, onTwo.p50)} as fast as inline`;
  },
};
