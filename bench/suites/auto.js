import { ratio } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    for (const size of creatures ? [creatures] : brief ? [1000] : [100, 1000, 3000, 10_000, 30_000, 100_000]) {
      const [inline, onTwo, auto] = await row('auto', { workload: 'auto', creatures: size });
      if (onTwo.hash !== inline.hash || auto.hash !== inline.hash) throw new Error(`at ${size}, the hashes differ`);
      onTwo.note = `${ratio(inline.p50, onTwo.p50)} as fast as inline`;
      auto.note = `${ratio(auto.p50, Math.min(inline.p50, onTwo.p50))} the better one's tick`;
    }
  },
};
