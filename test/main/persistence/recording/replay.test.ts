import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replay, type WorldEvent } from '../../../../src/index.ts';
import { checkInput } from '../../../../src/main/content/schema/check-input.ts';
import { only, stage } from '../../../support/world.ts';
import { folderOf, SPAWN } from '../../content/load/support.ts';
import { playRealm, REALM } from './realm.ts';
import { recordRealm, rewritten, scratch } from './support.ts';

async function eventsOf(path: string, options = {}) {
  const events: WorldEvent[] = [];
  const result = await replay(path, { threads: 0, ...options, onTick: (tick) => events.push(...tick.events) });
  return { ...result, events };
}

test('a replay on two workers and in small regions gives the same events and hash', async () => {
  const { path, events, hash } = await recordRealm(250);
  expect(new Set(only(events, 'spawned').map(({ kind }) => kind)).size).toBe(5);
  expect(await eventsOf(path, { threads: 2, regionSize: 1 })).toMatchObject({
    matches: true,
    difference: null,
    ticks: 250,
    lastTick: 250,
    ending: 'whole',
    behaviourChanged: false,
    hash,
    events,
  });
});

test.each([1, 44, 119, 125])('a recording may begin inside tick %i, with inputs queued, and stop', async (tick) => {
  const path = scratch();
  const { world } = await stage(REALM);
  await playRealm(world, tick - 1);
  const running = world.tick();
  const recording = world.record(path);
  world.send({ type: 'kill', creature: { source: 'den' } });
  await running;
  const events = await playRealm(world, 180);
  const hash = world.hash();
  await (await recording).stop();
  await playRealm(world, 190);
  expect(await eventsOf(path)).toMatchObject({ matches: true, ticks: 180 - tick, ending: 'whole', hash, events });
});

test('recording changes nothing that happens', async () => {
  const { world } = await stage(REALM);
  const events = await playRealm(world, 130);
  expect(await recordRealm(130)).toMatchObject({ events, hash: world.hash() });
});

test('late, held and excess inputs keep their numbers, however many there are', async () => {
  const path = scratch();
  const { world, run, events, seen } = await stage({ limits: { inputsPerTick: 2500 } });
  await world.record(path);
  const { inputs } = world.internals;
  const number = inputs.add(null);
  await run();
  inputs.waiting.late.push({ number, input: checkInput({ type: 'join', player: 'ada', at: [0, 64, 0], level: 7 }) });
  inputs.waiting.late.push({ number, input: checkInput({ type: 'die', player: 'ada' }) });
  for (let i = 0; i < 2503; i++) {
    if (i % 3 === 0) world.send({ type: 'grantExperience', player: 'ada', amount: i });
    else world.movePlayer('ada', i / 7, 64, -i / 9);
  }
  await run();
  world.send({ type: 'leave', player: 'bob' });
  await run();
  await world.close();
  expect(seen('refused').map(({ input }) => input)).toEqual([2502, 2503, 2504, 2505]);
  expect(await eventsOf(path)).toMatchObject({ matches: true, hash: world.hash(), events });
});

test('it needs no pack: parents, groups, flocks, block sets and reloads are in it', async () => {
  const pack = (role: string) =>
    folderOf({
      [`${SPAWN}/World/Base.json`]: `{ // all day\n "environments": ["Env_Forest"], "DayTimeRange": [1, 2], "NPCs": [] }`,
      [`${SPAWN}/World/Herd.json`]: {
        Parent: 'Base',
        DayTimeRange: null,
        NPCs: [{ Id: role, Flock: 'Trio', SpawnBlockSet: 'Earth' }],
      },
      'Server/NPC/Groups/Aggressive.json': { IncludeRoles: ['E*'] },
      'Server/NPC/Flocks/Trio.json': { Size: [3, 3] },
      'Server/Item/Block/Sets/Earth.json': { IncludeBlockTypes: ['So*'] },
    });
  const [first, second, path] = [pack('Elk'), pack('Emu'), scratch()];
  const { world, run, step, seen } = await stage({ assets: first, worldSpawns: { everySeconds: 1, perChunk: 9 } });
  await step({ type: 'join', player: 'ada', at: [0, 64, 0] });
  await run(10);
  await world.reload({ assets: second });
  await world.record(path);
  await run(10);
  await world.reload({ assets: first, dialect: 'game' });
  await run(10);
  await world.close();
  for (const folder of [first, second]) rmSync(`${folder}/Server`, { recursive: true });
  expect(new Set(seen('spawned').map(({ template }) => template))).toEqual(new Set(['Elk', 'Emu']));
  expect(await eventsOf(path)).toMatchObject({ matches: true, ticks: 20, hash: world.hash() });
});

test('a recording keeps the dialect of each rule, and a part of Despawn that a child clears', async () => {
  const dark = (Id: string) => ({ Environments: ['Env_Forest'], NPCs: [{ Id }], LightRanges: { Light: [0, 7] } });
  const assets = folderOf({
    'manifest.json': {},
    [`${SPAWN}/World/Night.json`]: { ...dark('Bat'), Despawn: { DayTimeRange: [6, 18] } },
    [`${SPAWN}/World/Day.json`]: {
      Parent: 'Night',
      NPCs: [{ Id: 'Elk' }],
      LightRanges: null,
      Despawn: { DayTimeRange: null },
    },
  });
  const path = scratch();
  const { world, run, seen } = await stage({ assets, rules: { world: { Inline: dark('Rat') } } });
  await world.record(path);
  await run(100);
  await world.close();
  expect(new Set(seen('spawned').map(({ template }) => template))).toEqual(new Set(['Elk', 'Rat']));
  expect(await eventsOf(path)).toMatchObject({ matches: true, hash: world.hash() });
});

test("faults of the store, and a template's data, are not compared", async () => {
  const path = scratch();
  const data: Record<string, unknown> = { big: 1n };
  const { world, run, seen } = await stage({
    templates: { Newt: { data: Object.assign(data, { data }) } },
    spawnPoints: [{ name: 'pond', template: 'Newt', at: [0, 64, 0] }],
  });
  world.internals.observers.add({
    afterTick: ({ events }) => {
      events.push({ type: 'fault', what: 'store' } as WorldEvent);
    },
  });
  await world.record(path);
  await run(3);
  await world.close();
  expect([seen('fault').length, seen('spawned').length]).toEqual([3, 1]);
  expect(await eventsOf(path)).toMatchObject({ matches: true, ticks: 3 });
});

test('it names the first tick whose events differ, and says if behaviour has changed', async () => {
  const { path } = await recordRealm(160);
  let tick = 0;
  const older = await rewritten(path, (header) => {
    if (header.type === 'start') Object.assign(header, { version: '0.0.1', simulation: 0 });
    if (header.type === 'tick') tick = header.tick;
    if (header.type === 'inputs' && tick === 149) header.items[0] = { type: 'die', player: 'nobody' };
  });
  expect(await eventsOf(older)).toMatchObject({
    matches: false,
    difference: { tick: 150, what: 'events', stateMatchedAt: 100 },
    lastTick: 150,
    ending: 'stopped',
    behaviourChanged: true,
    recordedWith: '0.0.1',
  });
});

test('a difference that makes no event is found by the next hash', async () => {
  const { path } = await recordRealm(110);
  const quiet = await rewritten(path, (header) => {
    for (const item of header.type === 'inputs' ? header.items : []) {
      if ((item as { type?: string }).type === 'publish') Object.assign(item as object, { value: 'dry' });
    }
  });
  expect((await eventsOf(quiet)).difference).toMatchObject({ tick: 100, what: 'state', stateMatchedAt: 0 });
});

test('the tick in which a world failed is run too', async () => {
  const path = scratch();
  const { world, run } = await stage();
  const recorder = await world.record(path);
  await run(2);
  world.internals.observers.add({
    beforeTick: () => {
      throw new Error('out of memory');
    },
  });
  world.send({ type: 'leave', player: 'ada' });
  await expect(world.tick()).rejects.toThrow('out of memory');
  await recorder.stop();
  expect(await eventsOf(path)).toMatchObject({ ending: 'failed', ticks: 3, events: [{ type: 'refused', tick: 3 }] });
});

test('a signal stops it, and a misspelt option is refused', async () => {
  const { path } = await recordRealm(20);
  const stop = new AbortController();
  const result = await replay(path, { signal: stop.signal, onTick: ({ tick }) => tick === 5 && stop.abort() });
  expect(result).toMatchObject({ matches: true, ticks: 5, ending: 'stopped' });
  await expect(replay(path, { thread: 2 } as object)).rejects.toThrow(/options\.thread.*threads/);
});
