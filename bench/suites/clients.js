export default {
  async run(row, { creatures, brief }) {
    const clients = brief ? 10 : 1000;
    const settings = { workload: 'clients', clients, creatures: creatures ?? (brief ? 1000 : 20_000) };
    const result = await row(`${clients} clients`, settings);
    const { ticksPerSecond, busyShare, inView, kilobytesEach, answerMs } = result;
    result.note =
      `${ticksPerSecond.toFixed(1)} ticks a second, ${Math.round(busyShare * 100)}% busy; ` +
      `${Math.round(inView)} creatures in a view, ${kilobytesEach.toFixed(1)} kB/s a client; ` +
      `a hit is seen in ${Math.round(answerMs.p50)} ms (p99 ${Math.round(answerMs.p99)})`;
  },
};
