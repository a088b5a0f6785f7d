import {} from '../rows.js';

export default {
  data: 'movingai',
  async run(row) {
    for (const map of ['arena', 'den520d', 'lak303d', 'brc202d']) {
      const result = await row(`paths, ${map}`, { workload: 'paths', map });
      result.note = `${Math.round(result.perSecond)} a second; ${result.right} have the published length`;
    }
  },
};
