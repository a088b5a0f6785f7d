import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';
import { createWorld, type WorldOptions } from '../../../dist/index.js';

/** The workers that are alive, of those started from now on. */
export function watchWorkers() {
  const workers = new Set<Worker>();
  const add = (worker: Worker) => workers.add(worker.once('exit', () => workers.delete(worker)));
  process.on('worker', add);
  onTestFinished(() => void process.off('worker', add));
  return workers;
}

/** A flat world from the built package, closed when the test ends. `run` gives what two runs can be compared by. */
export async function open(options: WorldOptions) {
  const world = await createWorld({ terrain: { min: [-128, -128], max: [128, 128] }, ...options });
  onTestFinished(() => world.close());
  async function run(ticks: number) {
    const events = [];
    for (let i = 0; i < ticks; i++) events.push(...(await world.tick()).events);
    return { events, hash: world.hash() };
  }
  return { world, run };
}

export const HERD: WorldOptions = {
  templates: { Deer: {} },
  spawnPoints: [{ name: 'herd', template: 'Deer', at: [0, 64, 0], radius: 90, count: 500 }],
};

/** Makes worlds whose script fails once on each tick that `lay` names: see failing-script.js. */
export function sappers() {
  const fuses = mkdtempSync(join(tmpdir(), 'teeming-fuses-'));
  onTestFinished(() => rmSync(fuses, { recursive: true }));
  return {
    lay: (tick: number, fault: string) => writeFileSync(join(fuses, String(tick)), fault),
    unlit: () => readdirSync(fuses),
    async open(options: WorldOptions) {
      const opened = await open({
        scripts: [new URL('failing-script.js', import.meta.url)],
        templates: { Sapper: { script: 'sapper' } },
        spawnPoints: [{ name: 'camp', template: 'Sapper', at: [0, 64, 0], radius: 100, count: 400 }],
        ...options,
      });
      opened.world.send({ type: 'publish', key: 'fuses', value: fuses });
      return opened;
    },
  };
}
