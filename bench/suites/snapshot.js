export default {
  async run(row, { creatures, brief }) {
    const result = await row('snapshot', { workload: 'snapshot', creatures: creatures ?? (brief ? 2000 : 1_000_000) });
    const { stallMs, p50, saveMs, bytes, restoreMs } = result;
    result.note =
      `stalls ${Math.round(stallMs)} ms, or ${(stallMs / p50).toFixed(1)} ticks; ` +
      `${(bytes / 2 ** 20).toFixed(1)} MB in ${Math.round(saveMs)} ms; restores in ${Math.round(restoreMs)} ms`;
  },
};
