import { unlinkSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

/** Roams, and ends its own thread once for each fuse file that the host has laid for this tick. */
export const sapper = {
  memory: { turns: 0 },
  onUpdate(creature) {
    creature.memory.turns++;
    if (creature.id % 50 !== 0) {
      const [x, y, z] = creature.home;
      creature.walkTo([x + creature.random() * 2, y, z]);
      return;
    }
    creature.emit('turn', creature.memory.turns);
    try {
      unlinkSync(`${process.env.TEEMING_FUSES}/${creature.tick}`);
    } catch {
      return;
    }
    if (!isMainThread) process.exit(1);
  },
};
