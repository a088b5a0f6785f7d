import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, replay } from '../../../dist/index.js';
import { moduleOf } from '../../workers/scripts/support.ts';
import { open, watchWorkers } from './support.ts';

const limits = { scriptTimeoutMs: 500 };
const ofType = (events, type) => events.filter((event) => event.type === type);

/** Every creature counts, speaks and walks on each turn. On tick 4 the imps that `loops` picks never return. */
function camp(loops: string) {
  const turn = `c.emit('turn', ++c.memory.n); if (c.id % 3 === 0) c.walkTo([c.at[0] + c.random(), 64, c.at[2]]);`;
  const file = moduleOf(`
    export const imp = {
      memory: { n: 0 },
      onSpawn(c) { c.emit('born'); },
      onUpdate(c) { ${turn} while (c.tick === 4 && ${loops}); },
    };
    export const elf = { memory: { n: 0 }, onUpdate(c) { ${turn} } };`);
  const spawnPoints = ['Imp', 'Elf', 'Deer'].map((name) => ({
    name,
    template: name,
    at: [0, 64, 0],
    radius: 100,
    count: 60,
  }));
  const templates = { Imp: { script: 'imp' }, Elf: { script: 'elf' }, Deer: {} };
  return { scripts: [file], templates, spawnPoints, limits } as never as { scripts: string[] };
}

test('a script that loops is one fault and one wait, whichever jobs had finished', async () => {
  const outcomes = [];
  for (const [loops, threads, regionSize] of [
    ['true', 2, 1],
    ['c.at[0] > 70', 1, 1],
    ['c.at[2] < -70', 2, 4],
  ] as const) {
    const { world, run } = await open({ ...camp(loops), threads, regionSize });
    outcomes.push(await run(8));
    expect(world.stats().workersReplaced).toBeLessThanOrEqual(threads);
    expect(world.stats().alive).toBe(180);
  }
  const [{ events }] = outcomes;
  expect(ofType(events, 'fault')).toMatchObject([{ tick: 4, script: 'imp', hook: 'onUpdate', creature: null }]);
  const speakers = new Set(ofType(events, 'custom').flatMap(({ tick, creature }) => (tick >= 4 ? [creature] : [])));
  const templates = ofType(events, 'spawned').flatMap(({ creature, template }) =>
    speakers.has(creature) ? [template] : [],
  );
  expect(new Set(templates)).toEqual(new Set(['Elf']));
  expect(outcomes[1]).toEqual(outcomes[0]);
  expect(outcomes[2]).toEqual(outcomes[0]);
});

test('a stop is saved, ended by a reload, and replayed without the loop', async () => {
  const options = camp('true');
  const path = join(dirname(options.scripts[0]), 'camp.rec');
  const { world, run } = await open({ ...options, threads: 1 });
  await world.record(path);
  await run(5);
  world.send({ type: 'spawn', template: 'Imp', at: [0, 64, 0] });
  expect(ofType((await run(3)).events, 'custom').filter(({ name }) => name === 'born')).toEqual([]);
  const copy = await open({ ...options, threads: 0, restore: await world.save() });
  expect(copy.world.warnings).toMatchObject([{ code: 'snapshot-script' }]);
  expect(await copy.run(3)).toEqual(await run(3));

  await world.reload();
  const said = ofType((await run(1)).events, 'custom');
  expect(said.filter(({ name }) => name === 'born')).toHaveLength(1);
  expect(new Set(said.map(({ creature }) => creature)).size).toBeGreaterThan(90);
  const hash = world.hash();
  await world.close();
  expect(await replay(path, { threads: 0 })).toMatchObject({ matches: true, ending: 'whole', hash });
});

test.each([
  ['onSpawn', 0],
  ['onHit', 1],
  ['onDeath', 1e6],
])('a loop in %s names its hook', async (hook, damage) => {
  const scripts = [moduleOf(`export const imp = { ${hook}() { for (;;); } };`)];
  const { world, run } = await open({ scripts, templates: { Imp: { script: 'imp' } }, threads: 1, limits });
  world.send({ type: 'join', player: 'ann', at: [2, 64, 0] });
  world.send({ type: 'spawn', template: 'Imp', at: [0, 64, 0] });
  world.send({ type: 'hit', creature: 1, by: 'ann', damage });
  expect(ofType((await run(5)).events, 'fault')).toMatchObject([{ script: 'imp', hook }]);
});

test.each([
  ['for (;;);', 'its top level did not finish within 5000 ms'],
  ['process.exit(4);', 'its top level ended the thread, with code 4'],
])('a module whose top level is %s is refused', async (source, message) => {
  const scripts = [moduleOf(`${source} export const imp = { onSpawn() {} };`)];
  await expect(createWorld({ scripts, limits: { jobTimeoutMs: 1000 } })).rejects.toThrow(message);
});

test.each(['loops', 'is gone'])('a module that %s when a new worker imports it is stopped', async (how) => {
  const file = moduleOf(`export const imp = { onUpdate(c) { c.emit('turn'); } };`);
  const workers = watchWorkers();
  const options = { scripts: [file], templates: { Imp: { script: 'imp' } }, limits: { jobTimeoutMs: 5000 } };
  const { world, run } = await open({ ...options, threads: 1 });
  world.send({ type: 'spawn', template: 'Imp', at: [0, 64, 0] });
  await run(2);
  if (how === 'loops') writeFileSync(file, 'for (;;);');
  else rmSync(file);
  await Promise.all([...workers].map((worker) => worker.terminate()));
  expect((await run(3)).events).toMatchObject([{ type: 'fault', script: 'imp', hook: null }]);
});
