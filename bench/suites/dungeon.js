import { againstPeer, inlineAndOnTwo } from '../rows.js';

export default {
  data: 'movingai',
  async run(row, { brief }) {
    const creatures = brief ? 200 : 2000;
    const inline = await inlineAndOnTwo(row, 'dungeon', { workload: 'dungeon', creatures });
    for (const avoids of brief ? [true] : [true, false]) {
      const label = avoids ? 'DetourCrowd' : 'DetourCrowd, no avoidance';
      againstPeer(inline, await row(label, { peer: 'detour', creatures, avoids }));
    }
  },
};
