import type { CreatureScript } from '../../dist/script.js';

export const reader: CreatureScript = {
  onUpdate(me): void {
    me.emit('read', (me.published('key0') as { round: number }).round);
  },
};
