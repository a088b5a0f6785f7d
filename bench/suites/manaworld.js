import { onEachThreadCount } from '../rows.js';

export default {
  data: 'manaworld',
  run: (row, { threads }) => onEachThreadCount(row, 'manaworld', { workload: 'manaworld' }, threads),
};
