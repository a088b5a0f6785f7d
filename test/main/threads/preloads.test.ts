import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { moduleOf } from '../../workers/scripts/support.ts';

/** A worker asks for the port that the main thread got, as it would with a fixed one. */
const LISTEN = `
  const server = require('node:net').createServer().unref();
  server.listen(Number(process.env.TAKEN_PORT ?? 0), '127.0.0.1', () => (process.env.TAKEN_PORT = server.address().port));`;

const HOOKS = `
  import { readFileSync } from 'node:fs';
  export const load = (url, context, next) =>
    url.endsWith('.imp') ? { format: 'module', source: readFileSync(new URL(url)), shortCircuit: true } : next(url, context);`;

async function said(extension: string, flags: string[], NODE_OPTIONS = '') {
  const type = extension === 'mts' ? ': any' : '';
  const script = moduleOf(`export const imp = { onSpawn(c${type}) { c.emit('hello'); } };`, `imp.${extension}`);
  const host = moduleOf(`
    import { createWorld } from '${new URL('../../../dist/index.js', import.meta.url).href}';
    const world = await createWorld({
      terrain: { min: [0, 0], max: [8, 8] },
      scripts: [${JSON.stringify(script)}],
      templates: { Imp: { script: 'imp' } },
      threads: 1,
      // A loader is slow to start on a busy machine.
      limits: { jobTimeoutMs: 150_000 },
    });
    world.send({ type: 'spawn', template: 'Imp', at: [4, 64, 4] });
    const { events } = await world.tick();
    console.log(events.at(-1).name, world.stats().workersReplaced);
    await world.close();`);
  const env = { ...process.env, NODE_OPTIONS };
  return (await promisify(execFile)(process.execPath, [...flags, host], { env })).stdout;
}

test('workers start under a preload that opens a port, however it is given', async () => {
  const listen = moduleOf(LISTEN, 'open port.cjs');
  expect(await said('mjs', ['-r', listen, `--import=${listen}`], `--require "${listen}"`)).toBe('hello 0\n');
});

test('tsx still reaches workers', async () => {
  expect(await said('mts', ['--import', moduleOf(LISTEN, 'port.cjs')], '--import tsx')).toBe('hello 0\n');
});

test('so does any other loader that a script needs', async () => {
  const loader = moduleOf(`import { register } from 'node:module'; register('file://${moduleOf(HOOKS)}');`);
  expect(await said('imp', ['--import', moduleOf(LISTEN, 'port.cjs'), '--import', loader])).toBe('hello 0\n');
});
