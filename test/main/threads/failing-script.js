import assert from 'node:assert';
import { readFileSync, unlinkSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

function spin() {
  for (;;);
}

const FAULTS = {
  exit: () => process.exit(1),
  /** The rest strike once the script has returned. This one is in the runtime's own code, in the middle of the job. */
  throwLater: () => sabotage(() => assert.fail('bad memory')),
  hangLater: () => sabotage(spin),
};

/** Runs `fault` when the runtime next marks a job as done. */
function sabotage(fault) {
  Atomics.store = fault;
}

/** Roams, and fails once for each fuse file that the host has laid for this tick, in the way that the file says. */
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
    const fuse = `${creature.published('fuses')}/${creature.tick}`;
    let fault;
    try {
      fault = readFileSync(fuse, 'utf8');
      unlinkSync(fuse);
    } catch {
      return;
    }
    if (!isMainThread) FAULTS[fault]();
  },
};
