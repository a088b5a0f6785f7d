export default {
  async run(row, { creatures, brief }) {
    const settings = { workload: 'startup', creatures: creatures ?? (brief ? 2000 : 1_000_000) };
    for (const given of ['options', 'inputs']) {
      for (const threads of brief ? [0] : [0, 2]) {
        const result = await row(`start-up, from ${given}`, { ...settings, given, threads });
        result.note = `starts in ${Math.round(result.startMs / result.p50)} ticks' time`;
      }
    }
  },
};
