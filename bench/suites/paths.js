import { ratio } from '../rows.js';

export default {
  data: 'movingai',
  async run(row, { brief }) {
    for (const map of brief ? ['den520d'] : ['arena', 'den520d', 'lak303d', 'brc202d']) {
      const ours = await row(`paths, ${map}`, { workload: 'paths', map });
      if (ours.right < ours.searches) throw new Error(`${map}: a path does not have the published length`);
      for (const finder of ['AStarFinder', 'JumpPointFinder']) {
        for (const clones of [true, false]) {
          const label = `PathFinding.js ${finder}${clones ? '' : ', no clone'}`;
          const peer = await row(label, { peer: 'pathfinding', map, finder, clones });
          peer.note = `Teeming is ${ratio(peer.p50, ours.p50)} as fast; ${ratio(ours.perSecond, peer.perSecond)} in all`;
        }
      }
    }
  },
};
