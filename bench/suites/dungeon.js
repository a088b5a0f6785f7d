import { inlineAndOnTwo } from '../rows.js';

export default {
  data: 'movingai',
  run: (row, { brief }) => inlineAndOnTwo(row, 'dungeon', { workload: 'dungeon', creatures: brief ? 200 : 2000 }),
};
