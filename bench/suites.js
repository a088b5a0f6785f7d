/** Each benchmark's rows, and the ratios between them. `row(label, settings)` measures one. */
import { run as runDirector } from './director.js';

const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

async function inlineAndOnTwo(row, label, settings) {
  const inline = await row(label, { ...settings, threads: 0 });
  const onTwo = await row(label, { ...settings, threads: 2 });
  if (inline.hash !== onTwo.hash) throw new Error(`${label}: the hash on two workers is not the hash inline`);
  onTwo.note = `${ratio(inline.p50, onTwo.p50)} as fast as inline`;
  return inline;
}

export const SUITES = {
  plains: {
    async run(row, { creatures, brief }) {
      for (const size of creatures ? [creatures] : brief ? [2000] : [10_000, 100_000, 1_000_000]) {
        const floor = await row('floor', { workload: 'floor', creatures: size });
        const inline = await inlineAndOnTwo(row, 'plains', { workload: 'plains', creatures: size });
        inline.note = `${ratio(inline.p50 / inline.creatures, floor.p50 / floor.creatures)} the floor`;
      }
    },
  },
  hotspot: {
    async run(row, { creatures, brief }) {
      for (const size of creatures ? [creatures] : brief ? [2000] : [20_000, 80_000]) {
        await inlineAndOnTwo(row, 'hotspot', { workload: 'hotspot', creatures: size });
      }
    },
  },
  dungeon: {
    data: 'movingai',
    run: (row, { brief }) => inlineAndOnTwo(row, 'dungeon', { workload: 'dungeon', creatures: brief ? 200 : 2000 }),
  },
  manaworld: {
    data: 'manaworld',
    run: (row) => inlineAndOnTwo(row, 'manaworld', { workload: 'manaworld' }),
  },
  rules: {
    async run(row, { brief }) {
      const rules = brief ? 50 : 2000;
      const few = await inlineAndOnTwo(row, `rules, ${rules}`, { workload: 'rules', rules });
      const many = await row(`rules, ${rules * 10}`, { workload: 'rules', rules: rules * 10, threads: 0 });
      few.note = `loads in ${Math.round(few.loadMs)} ms`;
      many.note = `${ratio(many.p50, few.p50)} the tick, ${ratio(many.loadMs, few.loadMs)} the loading`;
    },
  },
  scripts: {
    async run(row, { creatures, brief }) {
      const settings = { workload: 'scripts', creatures: creatures ?? (brief ? 1000 : 200_000), threads: 0 };
      const builtIn = await row('built-in roaming', { ...settings, script: 'idle' });
      const custom = await row('custom roaming', { ...settings, script: 'roam' });
      custom.note = `${ratio(custom.p50, builtIn.p50)} the built-in`;
    },
  },
  paths: {
    data: 'movingai',
    async run(row) {
      for (const map of ['arena', 'den520d', 'lak303d', 'brc202d']) {
        const result = await row(`paths, ${map}`, { workload: 'paths', map });
        result.note = `${Math.round(result.perSecond)} a second; ${result.right} have the published length`;
      }
    },
  },
  director: {
    async run(row, { brief }) {
      for (const { name, p50Us, p99Us, maxUs, ...rest } of await runDirector({ brief })) {
        const times = { p50: p50Us / 1000, p99: p99Us / 1000, max: maxUs / 1000 };
        await row(`director, ${name}`, null, { ...times, ...rest, note: `${ratio(rest.ratio, 1)} the plain loop` });
      }
    },
  },
};
