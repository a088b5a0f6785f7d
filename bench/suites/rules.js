import { onEachThreadCount, ratio } from '../rows.js';

export default {
  async run(row, { threads, brief }) {
    const rules = brief ? 50 : 2000;
    const [few] = await onEachThreadCount(row, `rules, ${rules}`, { workload: 'rules', rules }, threads);
    const many = await row(`rules, ${rules * 10}`, { workload: 'rules', rules: rules * 10, threads: threads ?? 0 });
    few.note = `loads in ${Math.round(few.loadMs)} ms`;
    many.note = `${ratio(many.p50, few.p50)} the tick, ${ratio(many.loadMs, few.loadMs)} the loading`;
  },
};
