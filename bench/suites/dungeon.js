import { againstPeer, onEachThreadCount } from '../rows.js';

export default {
  data: 'movingai',
  async run(row, { threads, brief }) {
    const creatures = brief ? 200 : 2000;
    const [first] = await onEachThreadCount(row, 'dungeon', { workload: 'dungeon', creatures }, threads);
    for (const avoids of brief ? [true] : [true, false]) {
      const label = avoids ? 'DetourCrowd' : 'DetourCrowd, no avoidance';
      againstPeer(first, await row(label, { peer: 'detour', creatures, avoids }));
    }
  },
};
