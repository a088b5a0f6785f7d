import { run as runDirector } from '../director.js';
import { ratio } from '../rows.js';

export default {
  async run(row, { brief }) {
    for (const { name, p50Us, p99Us, maxUs, ...rest } of await runDirector({ brief })) {
      const times = { p50: p50Us / 1000, p99: p99Us / 1000, max: maxUs / 1000 };
      await row(`director, ${name}`, null, { ...times, ...rest, note: `${ratio(rest.ratio, 1)} the plain loop` });
    }
  },
};
