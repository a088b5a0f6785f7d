import { inlineAndOnTwo } from '../rows.js';

export default {
  data: 'manaworld',
  run: (row) => inlineAndOnTwo(row, 'manaworld', { workload: 'manaworld' }),
};
