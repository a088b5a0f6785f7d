import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createWorld, replay } from '../../../../src/index.ts';
import { inBatches } from '../../../../src/main/content/schema/size.ts';
import { only, stage } from '../../../support/world.ts';
import { tempFolder } from '../../persistence/store/support.ts';
import { cyclic, doubling, nested } from './hostile.ts';

const AT = [0, 64, 0] as any;
const ADA = { type: 'join', player: 'ada', at: AT } as const;
const scripts = [new URL('emits.js', import.meta.url)];
const publish = (key, value?) => ({ type: 'publish', key, value }) as const;
const spawn = { type: 'spawn', template: 'Imp', at: AT, name: 'imp' } as const;

test.each([
  ['holds itself', cyclic()],
  ['is 1,001 deep', nested(1001)],
  ['is 1,800 deep', nested(1800)],
  ['doubles 60 times', doubling(60)],
  ['is a vast empty list', Array(2 ** 32 - 1)],
  ['has a BigInt', { a: [1n] }],
  ['has a toJSON', { toJSON: () => 1 }],
])('a published value that %s is refused by name', async (_, value) => {
  const { world, run } = await stage();
  expect(() => world.send(publish('a', value))).toThrow(/^input\.value/);
  expect(await run()).toEqual([]);
});

test("a site's meta is copied when it is sent", async () => {
  const { world, step } = await stage({ director: {} });
  const meta: any = { cover: { high: true } };
  world.send({ type: 'place', site: { id: 'a', at: AT, meta } });
  meta.cover.high = meta;
  expect(await step()).toEqual([]);
  expect(world.internals.sim.director!.sites()[0].meta).toEqual({ cover: { high: true } });
});

test('movePlayer refuses a key that a snapshot could not bring back', async () => {
  const { world } = await stage();
  expect(() => world.movePlayer('x'.repeat(1001), 0, 0, 0)).toThrow('input.player');
});

test('large inputs are written a few at a time', () => {
  const inputs = Array(600).fill(publish('a', 'x'.repeat(1_000_000)));
  const batches = [...inBatches(inputs)].map(([, some]) => some.length);
  expect(batches).toEqual(Array(75).fill(8));
});

test('time cannot be skipped until timers are no longer exact', async () => {
  const { step, until } = await stage({
    templates: { Imp: { respawnTimerMs: 150 } },
    spawnPoints: [{ name: 'imp', template: 'Imp', at: AT }],
    tickRate: 1000,
  });
  const events = await step(...Array(3000).fill({ type: 'skipTime', durationMs: 100 * 366 * 86_400_000 }));
  expect(only(events, 'refused').at(-1)?.reason).toBe('limit');
  await step({ type: 'kill', creature: { source: 'imp' } });
  expect((await until('spawned')).tick).toBe(152);
});

test('the limit on published values counts what is replaced and withdrawn, after a restore too', async () => {
  const { world, step } = await stage();
  const filling = 'x'.repeat(2 ** 20 - '[["a",""]]'.length);
  expect(await step(publish('b', 1), publish('a', 1), publish('b'), publish('a', filling))).toEqual([]);
  const again = await stage({ restore: await world.save() });
  const events = await again.step(publish('a', `${filling}x`), publish('a', filling), publish('b', 1));
  expect(events.map(({ input }) => input)).toEqual([5, 7]);
});

describe.each([0, 1])('with %i workers', (threads) => {
  test('2,000 published keys are shared once in a tick', async () => {
    const { world, step } = await stage({ threads, scripts, templates: { Imp: { script: 'reader' } } });
    const replace = vi.spyOn(world.internals.sim.state.published, 'replace');
    const odd = '{"__proto__":["é😀\\ud800"]}';
    for (const round of [1, 2]) {
      const keys = Array.from({ length: 2000 }, (_, i) => publish(`key${i}`, i + round));
      const events = await step(...keys, publish('gone', 1), publish('gone'), publish('odd', JSON.parse(odd)), spawn);
      events.push(...(await step()));
      expect(only(events, 'custom')[0].data).toEqual([`${round}`, `${1999 + round}`, null, odd]);
      expect(replace).toHaveBeenCalledTimes(round);
    }
  });

  test.each([
    [999, false, 'custom'],
    [5000, false, 'The data is nested more than 1000 deep'],
    [60, true, 'The data holds more than 65536 values'],
  ])('a script that emits data %i deep leaves a recording that replays', async (depth, doubles, outcome) => {
    const path = join(tempFolder(), 'recording');
    const { world, step, run, events } = await stage({ threads, scripts, templates: { Imp: { script: 'deep' } } });
    await world.record(path);
    await step(publish('depth', depth), publish('doubles', doubles), spawn);
    await run();
    await world.close();
    expect(events.slice(1).map((event: any) => event.message ?? event.type)[0]).toContain(outcome);
    expect(await replay(path, { threads: 0 })).toMatchObject({ matches: true, ending: 'whole' });
  });
});

test.each(Object.entries({ cyclic: cyclic(), deep: nested(3000), vast: doubling(60), BigInt: 1n }))(
  "a template's %s data cannot fail a recording",
  async (_, data) => {
    const path = join(tempFolder(), 'recording');
    const { world, step } = await stage({ templates: { Imp: { data } } });
    await world.record(path);
    expect(only(await step(spawn), 'spawned')[0].data === data).toBe(true);
    await (await createWorld({ threads: 0, restore: await world.save() })).close();
    await world.close();
    expect(await replay(path)).toMatchObject({ matches: true, ending: 'whole' });
  },
);

const thrower = (value) => () => {
  throw value;
};
function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}
const BAD_CALLBACKS = [
  ...[cyclic(), doubling(60), 1n, null, Symbol('x')].map(thrower),
  () => thrower(revoked())(),
  revoked,
  () => Promise.reject(new Error('async')),
  () => Array(2 ** 32 - 1),
  () => [[NaN, 0, 0]],
  () => [{ player: 'ada', experience: Infinity }],
];

test.each(BAD_CALLBACKS)('a bad answer from credit or a director callback is one fault (%#)', async (bad: any) => {
  const director = { rules: { preset: 'singleStart', mode: 'safest' }, sites: [{ id: 'a', at: AT }], enemies: bad };
  const { world, step } = await stage({ credit: bad, director, templates: { Imp: {} } } as any);
  const kill = { type: 'kill', creature: { source: 'imp' }, by: 'ada' } as const;
  const events = await step(ADA, spawn, kill, { type: 'die', player: 'ada' });
  expect(only(events, 'fault').map(({ what }) => what)).toEqual(['credit', 'director']);
  expect(world.player('ada')?.experience).toBe(0);
  await world.save();
});

test('a share of the credit is read once', async () => {
  let reads = 0;
  const share = Object.defineProperty({ player: 'ada' }, 'experience', { get: () => (reads++ ? NaN : 5) });
  const { world, step } = await stage({ credit: () => [share as any], templates: { Imp: {} } });
  await step(ADA, spawn, { type: 'kill', creature: { source: 'imp' }, by: 'ada' });
  expect(world.player('ada')?.experience).toBe(5);
});
