import { expect, test } from 'vitest';
import { createWorld } from '../../../src/index.ts';
import { moduleOf, scripted } from './support.ts';

test.each(['onSpawn', 'onUpdate', 'onHit', 'onArrive', 'onDeath'])('a throw in %s is one fault', async (hook) => {
  const { step, run, seen, world } = await scripted(`
    onSpawn: (c) => c.walkTo([1, 64, 1]),
    ${hook}(c) { c.summon('Rat'); c.emit('lost'); throw new Error('oops'); }`);
  await step({ type: 'spawn', template: 'Rat', at: [9, 64, 9] }, { type: 'hit', creature: 1, damage: 1 });
  await run(20);
  await step({ type: 'kill', creature: 1 });
  await run(5);
  expect(seen('fault')).toMatchObject([{ what: 'script', script: 'mine', hook, creature: 1, message: 'oops' }]);
  expect(seen('removed')).toMatchObject(hook === 'onDeath' ? [] : [{ creature: 1, reason: 'fault' }]);
  expect(seen('custom')).toEqual([]);
  expect(world.stats().alive).toBe(1);
});

test.each([
  [`throw 'text'`, 'text'],
  [`throw undefined`, 'undefined'],
  [`throw { code: 7 }`, '{"code":7}'],
  [`throw { toJSON() { throw 1; } }`, 'cannot be shown'],
  [`return Promise.reject(new Error('late'))`, 'cannot be async'],
  [`c.memory.typo = 1`, 'typo'],
  [`c.memory.n = NaN`, 'memory.n must be a finite number'],
  [`c.walkTo([1, 2])`, 'at must be [x, y, z]'],
  [`c.walkTo([null, 64, 0])`, 'at must be three numbers'],
  [`c.wait()`, 'durationMs must be a number'],
  [`c.neighbours(-1)`, 'radius must be a number'],
  [`c.attack(null)`, "target must be a player's key"],
  [`c.cast('nope')`, '"nope" is in neither'],
  [`c.summon('Nope')`, 'no template "Nope"'],
  [`c.handOver('nope')`, '"nope" is not a built-in script'],
  [`c.emit('big', 'x'.repeat(70000))`, 'An event may hold'],
  [`for (;;) c.emit('again')`, '1000 times in one tick'],
])('%s is a fault that says why', async (body, message) => {
  const { run } = await scripted(`memory: { n: 0 }, onUpdate(c) { ${body}; }`);
  expect(await run(3)).toMatchObject([
    { type: 'fault', message: expect.stringContaining(message) },
    { type: 'removed' },
  ]);
});

test("'auto' gives a script that never returns workers to stop", async () => {
  const options = { threads: 'auto', limits: { scriptTimeoutMs: 200 } } as const;
  const { run, seen } = await scripted(`onUpdate() { for (;;); }`, {}, options);
  await run(5);
  expect(seen('fault')).toMatchObject([{ message: expect.stringContaining('The script "mine" did not return') }]);
});

test('a script that ends its worker is stopped on the third try', async () => {
  const { run, seen, world } = await scripted(`onUpdate() { process.exit(3); }`, {}, { threads: 1 });
  await run(5);
  const message = expect.stringMatching(/"mine" ended its worker.*code: 3/);
  expect(seen('fault')).toMatchObject([{ script: 'mine', hook: 'onUpdate', message }]);
  expect(world.stats().workersReplaced).toBe(3);
});

test.each([`c.memory.n = Math.random()`, `c.emit('n', Math.random())`, `c.walkTo([Math.random(), 64, 0])`])(
  'checkDeterminism catches %s',
  async (body) => {
    const { world } = await scripted(`memory: { n: 0 }, onUpdate(c) { ${body}; }`, {}, { checkDeterminism: true });
    await expect(world.tick()).rejects.toThrow('"mine" is not deterministic');
  },
);

test.each([
  [`export const a = { onSpawn() {}, onUpdat() {} };`, /a\.onUpdat[^]*onUpdate/],
  [`export const a = { onHit: 3 };`, /a\.onHit.*must be a function/],
  [`export const a = { async onUpdate() {} };`, /a\.onUpdate.*not async/],
  [`export const a = { onSpawn() {}, memory: { angry: false } };`, /a\.memory\.angry.*number/],
  [`export const a = { allows: true };`, /a\.allows.*must be a function/],
  [`export const idle = { onSpawn() {} };`, /already a script named "idle"/],
  [`export default { onSpawn() {} };`, /has no name/],
  [`export const a = 1;`, /scripts\[0\].*exports no script/],
  [`throw new Error('at the top');`, /scripts\[0\].*cannot be loaded: at the top/],
])('%s is refused before the world starts', async (source, message) => {
  await expect(createWorld({ threads: 0, scripts: [moduleOf(source)] })).rejects.toThrow(message);
});

test.each([
  [{ scripts: ['missing.js'] }, /scripts\[0\].*there is no file/],
  [{ templates: { Imp: { script: 'nope' } } }, /templates\.Imp\.script/],
  [{ spells: { zap: { damage: 1, castMs: -1 } } }, /spells\.zap\.castMs/],
  [{ rules: { markers: { M: { NPCs: [{ Id: 'Imp' }], Conditions: ['wet'] } } } }, /Conditions\[0\].*"wet"/],
])('%j is refused before the world starts', async (options, message) => {
  await expect(createWorld(options)).rejects.toThrow(message);
});
