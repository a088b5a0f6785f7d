/** Chases on a mesh, beside DetourCrowd on the same level. */
import { againstPeer, onEachThreadCount } from '../rows.js';
import type { Options, Row } from '../settings.ts';

export default {
  data: 'meshes',
  async run(row: Row, { creatures: given, threads, brief }: Options): Promise<void> {
    const creatures = given ?? (brief ? 100 : 2000);
    const [first] = await onEachThreadCount(row, 'mesh', { workload: 'mesh', creatures }, threads);
    for (const avoids of brief ? [true] : [true, false]) {
      const label = avoids ? 'DetourCrowd' : 'DetourCrowd, no avoidance';
      againstPeer(first, await row(label, { workload: 'mesh-detour', creatures, avoids }));
    }
  },
};
