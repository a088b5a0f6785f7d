import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { moduleOf } from '../../workers/scripts/support.ts';

const PRELUDE = `
  import { readdirSync, readFileSync } from 'node:fs';
  import { createPool, createWorld } from '${new URL('../../../dist/index.js', import.meta.url).href}';
  const small = {
    terrain: { min: [0, 0], max: [32, 32] },
    templates: { Deer: {} },
    spawnPoints: [{ name: 'herd', template: 'Deer', at: [16, 64, 16], count: 10, radius: 8 }],
    viewRadius: 32,
  };
  const usage = () => ({
    mappings: readFileSync('/proc/self/maps', 'utf8').split('\\n').length,
    addressMb: /VmSize:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] / 1024,
    threads: readdirSync('/proc/self/task').length,
  });
  async function play(count, options) {
    const worlds = [];
    while (worlds.length < count) worlds.push(await createWorld({ ...small, ...options }));
    for (const world of worlds) world.send({ type: 'join', player: 'ann', at: [10, 64, 10] });
    for (let i = 0; i < 3; i++) await Promise.all(worlds.map((world) => world.tick()));
    return worlds;
  }`;

async function host(source: string, flags: string[] = []) {
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, moduleOf(PRELUDE + source)]);
  return JSON.parse(stdout);
}

test.runIf(process.platform === 'linux').each([
  [2000, '{}'],
  [100, '{ threads: 16, pool: createPool({ threads: 2 }) }'],
])('%i small worlds with %s take few mappings and addresses, and agree', async (count, options) => {
  const { before, after, hashes, seen } = await host(`
    const options = ${options};
    const [inline] = await play(1, { threads: 0 });
    await play(1, options);
    const before = usage();
    const worlds = await play(${count}, options);
    const hashes = new Set([inline, ...worlds].map((world) => world.hash())).size;
    console.log(JSON.stringify({ before, after: usage(), hashes, seen: worlds.at(-1).creatures().length }));`);
  expect({ hashes, seen }).toEqual({ hashes: 1, seen: 10 });
  expect((after.mappings - before.mappings) / count).toBeLessThan(4);
  expect((after.addressMb - before.addressMb) / count).toBeLessThan(8);
});

test.runIf(process.platform === 'linux')(
  'worlds that name no pool share workers once the process has enough, and end them all',
  async () => {
    const { before, during, after, most } = await host(`
    import { availableParallelism } from 'node:os';
    const most = Math.max(32, availableParallelism());
    await play(1, { threads: 0 });
    const before = usage().threads;
    const worlds = await play(most + 30, { threads: 1 });
    const during = usage().threads;
    await Promise.all(worlds.map((world) => world.close()));
    console.log(JSON.stringify({ before, during, after: usage().threads, most }));`);
    expect(during - before).toBe(most);
    expect(after).toBe(before);
  },
);

test('createWorld rejects before the heap runs out, and the open worlds go on', async () => {
  const { message, tick } = await host(
    `
    const worlds = [];
    try {
      for (;;) worlds.push(...(await play(1, {})));
    } catch ({ message }) {
      console.log(JSON.stringify({ message, tick: (await worlds[0].tick()).tick }));
    }`,
    ['--max-old-space-size=80'],
  );
  expect(message).toContain('The heap is too full for another world');
  expect(tick).toBe(4);
});
