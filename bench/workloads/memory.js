import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { ticker } from '../interleave.js';
import { openPlains } from './plains.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

async function memoryNow() {
  collect();
  // Buffers are freed a little after the collection that finds them dead.
  await setImmediate();
  collect();
  const { rss, heapUsed, arrayBuffers } = process.memoryUsage();
  return { memoryMb: Math.round(rss / 2 ** 20), heapMb: heapUsed / 2 ** 20, buffersMb: arrayBuffers / 2 ** 20 };
}

/** A long run of `plains`, inline so that one heap holds everything. Gives rows for its start, middle and end. */
export async function measure({ creatures, brief }) {
  const { world, bots } = await openPlains({ creatures, threads: 0 });
  const tick = ticker({ world, bots });
  const [warmUp, half] = brief ? [20, 100] : [5000, 50_000];
  const rows = [];
  for (const ticks of [warmUp, half, half]) {
    for (let i = 0; i < ticks; i++) await tick();
    const memory = await memoryNow();
    const { alive, killed, spawned } = world.stats();
    const name = `plains, after ${(rows.length * half).toLocaleString('en-US')} ticks`;
    rows.push({ name, creatures: alive, threads: 0, ...memory, kills: killed, spawns: spawned });
  }
  rows.at(-1).hash = world.hash();
  await world.close();
  return rows;
}
