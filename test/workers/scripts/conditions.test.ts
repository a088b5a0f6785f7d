import { expect, test } from 'vitest';
import { stage } from '../../support/world.ts';
import { moduleOf } from './support.ts';

const rule = { NPCs: [{ Id: 'Frog' }], Conditions: ['wet'] };
const everywhere = { ...rule, Environments: ['Env_Forest'] };
const placed = [{ name: 'pond', rule: 'Frogs', at: [8, 64, 8] }];
const KINDS = {
  world: { rules: { world: { Frogs: everywhere } } },
  beacon: { rules: { beacons: { Frogs: { ...rule, Environments: [] } } }, beacons: placed },
  marker: { rules: { markers: { Frogs: rule } }, markers: placed },
};

async function pond(allows, options) {
  const staged = await stage({ scripts: [moduleOf(`export const wet = { allows: ${allows} };`)], ...options });
  await staged.step({ type: 'join', player: 'ada', at: [0, 64, 0] });
  return staged;
}

test.each(Object.keys(KINDS))('a %s rule waits for its Conditions, and explainSpawn says so', async (kind) => {
  const { run, step, seen, until, world } = await pond(`(place) => place.published('rain')`, KINDS[kind]);
  await run(300);
  expect(seen('spawned')).toEqual([]);
  const at = kind === 'world' ? [60, 64, 60] : [8, 64, 8];
  expect(JSON.stringify(await world.explainSpawn({ at }))).toContain('The condition wet');
  await step({ type: 'publish', key: 'rain', value: true });
  expect(seen('spawned')[0] ?? (await until('spawned'))).toMatchObject({ kind, rule: 'Frogs' });
});

test('a condition on a worker sees the place and the time, with names that are new since it began', async () => {
  const { step, run, seen } = await pond(`(place) => { throw place; }`, {
    ...KINDS.marker,
    markers: [],
    threads: 1,
    clock: { hour: 5, day: 1, frozen: true },
  });
  const ground = { block: 'Mud', environment: 'Env_Bog', skyLight: 3, blockLight: 4 };
  await step({ type: 'patch', min: [0, 0], max: [16, 16], ...ground }, { type: 'place', marker: placed[0] });
  await run(40);
  const [{ message, tick }] = seen('fault');
  expect(JSON.parse(message)).toEqual({ ...ground, at: [8, 64, 8], tick, hour: 5, day: 1, moonPhase: 1 });
});

test('a condition that throws allows nothing, and is reported once in a tick', async () => {
  const { run, seen, world } = await pond(`() => { throw new Error('no gauge'); }`, KINDS.world);
  expect(await world.explainSpawn({ at: [60, 64, 60] })).toMatchObject([
    { message: 'The condition wet threw: no gauge' },
  ]);
  await run(200);
  const faults = seen('fault');
  expect(faults[0]).toMatchObject({ what: 'condition', script: 'wet', hook: 'allows', message: 'no gauge' });
  expect(new Set(faults.map(({ tick }) => tick)).size).toBe(faults.length);
  expect(seen('spawned')).toEqual([]);
});

test('a condition that never returns is stopped, and allows nothing', async () => {
  const limits = { scriptTimeoutMs: 200 };
  const { run, seen, world } = await pond(`() => { for (;;); }`, { ...KINDS.world, threads: 1, limits });
  await run(200);
  expect(seen('fault')).toMatchObject([{ what: 'condition', script: 'wet', hook: 'allows', creature: null }]);
  expect(seen('spawned')).toEqual([]);
  expect(JSON.stringify(await world.explainSpawn({ at: [60, 64, 60] }))).toContain('The condition wet is stopped');
});

test('explainSpawn gives up on a condition that never returns', async () => {
  const options = { ...KINDS.world, limits: { scriptTimeoutMs: 100 } };
  const { world } = await pond(
    `({ at }) => { while (at[0] > 59 && at[0] < 61 && at[2] > 59 && at[2] < 61); return true; }`,
    options,
  );
  expect(JSON.stringify(await world.explainSpawn({ at: [60, 64, 60] }))).toContain('The condition wet');
});

test('checkDeterminism names a condition that changes its mind', async () => {
  const options = { ...KINDS.world, checkDeterminism: true };
  const ticking = pond(`() => Math.random() < 0.5`, options);
  await expect(ticking.then(({ run }) => run(400))).rejects.toThrow('"wet" is not deterministic');
});
