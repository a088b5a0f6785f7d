import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pinoLog } from '../../support/log.ts';
import { useMetrics } from '../../support/metrics.ts';
import { stage } from '../../support/world.ts';
import { breakPlayers, grant, open, tempFolder } from '../persistence/store/support.ts';
import { HERD, sappers } from '../threads/support.ts';

const { logger } = pinoLog();

test('the metrics agree with stats, and change no hash', async () => {
  const unwatched = await stage(HERD);
  await unwatched.run(100);
  const collect = useMetrics();
  const { world, run, step } = await stage({ ...HERD, name: 'plain' });
  await run(100);
  expect(world.hash()).toBe(unwatched.world.hash());
  await step({ type: 'join', player: 'ada', at: [0, 64, 0] });
  const [{ value }, stats, own] = [await collect(), world.stats(), { world: 'plain' }];

  const ticks = value('teeming.tick.duration', own);
  const phases = ['intake', 'think', 'commit', 'publish'].map((phase) =>
    value('teeming.tick.phase.duration', { ...own, phase }),
  );
  expect([ticks, ...phases].map(({ count }) => count)).toEqual([101, 101, 101, 101, 101]);
  expect(ticks.buckets.boundaries).toContain(0.05);
  expect(phases.reduce((sum, phase) => sum + phase.sum, 0)).toBeLessThanOrEqual(ticks.sum);
  expect(phases[1].sum).toBeGreaterThan(0);
  for (const [state, count] of Object.entries(stats.byState))
    expect(value('teeming.creatures', { ...own, state })).toBe(count);
  expect(stats.alive).toBe(500);
  expect(value('teeming.players', own)).toBe(1);
});

test('a search round a wall is counted', async () => {
  const collect = useMetrics();
  const { world, run, step } = await stage({
    name: 'yard',
    templates: { Wolf: { detectionRange: 20, roamRadius: 0 } },
  });
  await step(
    { type: 'patch', min: [3, -4], max: [4, 4], solid: true },
    { type: 'spawn', template: 'Wolf', at: [0, 64, 0] },
    { type: 'join', player: 'ada', at: [8, 64, 0] },
  );
  await step({ type: 'hit', creature: 1, by: 'ada', damage: 1 });
  await run(20);
  const [{ value }, { searches, nodes }] = [await collect(), world.stats().paths];
  expect(searches).toBeGreaterThan(0);
  expect(['searches', 'nodes'].map((name) => value(`teeming.path.${name}`, { world: 'yard' }))).toEqual([
    searches,
    nodes,
  ]);
});

test('an SDK that is registered after the world opened is used, and worlds of one name add up', async () => {
  const worlds = [await stage({ name: 'crypt' }), await stage({ name: 'crypt' })];
  const collect = useMetrics();
  const own = { world: 'crypt' };
  for (const { step } of worlds) await step({ type: 'join', player: 'ada', at: [0, 64, 0] });
  expect((await collect()).value('teeming.players', own)).toBe(2);
  for (const left of [1, 0]) {
    await worlds[left].world.close();
    const { value } = await collect();
    expect([value('teeming.worlds', own), value('teeming.tick.duration', own).count]).toEqual([left, 2]);
  }
});

test("overruns are the loop's own count", async () => {
  const collect = useMetrics();
  const { world } = await stage({ name: 'slow', logger });
  const loop = world.start(({ tick }) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120);
    if (tick === 3) return loop.stop();
  });
  await loop.done;
  expect(loop.overruns).toBeGreaterThan(0);
  expect((await collect()).value('teeming.tick.overruns', { world: 'slow' })).toBe(loop.overruns);
});

test('replaced workers are counted', async () => {
  const [collect, camp] = [useMetrics(), sappers()];
  const { run } = await camp.open({ threads: 1, name: 'camp', logger });
  camp.lay(2, 'exit');
  await run(4);
  expect((await collect()).value('teeming.workers.replaced', { world: 'camp' })).toBe(1);
});

test("the store's lag grows while it is down and ends with a write, and the manual lists every metric", async () => {
  const [collect, url, own] = [useMetrics(), join(tempFolder(), 'realm.db'), { world: 'realm' }];
  const { world, enter, step, untilTold } = await open(url, { name: 'realm', logger });
  world.reportTraffic({ clients: 3, sentBytes: 700 });
  await enter('ada');
  const mend = await breakPlayers(url);
  await step(grant('ada', 5));
  await untilTold();
  const [first, second] = [await collect(), await collect()];
  expect(second.value('teeming.store.lag', own)).toBeGreaterThan(first.value('teeming.store.lag', own));
  const counts = ['store.down', 'faults', 'zone.clients', 'zone.sent'];
  expect(counts.map((name) => second.value(`teeming.${name}`, own))).toEqual([1, 1, 3, 700]);
  await mend();
  await expect.poll(async () => (await collect()).value('teeming.store.lag', own), { timeout: 30_000 }).toBe(0);

  const page = readFileSync(new URL('../../../docs/monitoring.md', import.meta.url), 'utf8');
  const listed = Array.from(page.matchAll(/^\| `(teeming\.\S+)`/gm), (match) => match[1]);
  expect(listed.sort()).toEqual(second.names.sort());
});
