import { ratio } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    const settings = { workload: 'scripts', creatures: creatures ?? (brief ? 1000 : 200_000), threads: 0 };
    const builtIn = await row('built-in roaming', { ...settings, script: 'idle' });
    const custom = await row('custom roaming', { ...settings, script: 'roam' });
    custom.note = `${ratio(custom.p50, builtIn.p50)} the built-in`;
  },
};
