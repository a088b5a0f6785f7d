const added = (on, off) => `${((on / off - 1) * 100).toFixed(1)}%`;

export default {
  async run(row, { creatures, brief }) {
    for (const threads of [0, 2]) {
      const settings = { workload: 'store', creatures: creatures ?? (brief ? 2000 : 100_000), threads };
      const [off, on] = await row('store', settings);
      if (on.hash !== off.hash) throw new Error('the hash with a store is not the hash without');
      if (on.writes === 0) throw new Error('nothing was written to the store');
      // Only one tick in twenty gathers a write, which p50 cannot see.
      on.note = `adds ${added(on.p50, off.p50)} to p50 and ${added(on.meanMs, off.meanMs)} to the mean; ${on.writes} writes`;
    }
  },
};
