import { againstPeer } from '../rows.js';

export default {
  async run(row, { creatures, brief }) {
    for (const size of creatures ? [creatures] : brief ? [1000] : [1000, 10_000, 100_000]) {
      const inline = await row('plains', { workload: 'plains', creatures: size, threads: 0 });
      againstPeer(inline, await row('Yuka', { peer: 'yuka', creatures: size }));
    }
  },
};
