// The largest and smallest values that the limits allow. Each tick's work must stay bounded.
import { expect, test } from 'vitest';
import type { Position } from '../../../../src/index.ts';
import { LIMITS } from '../../../../src/shared/base/limits.ts';
import { only, stage } from '../../../support/world.ts';
import { beaconWorld, join, markerWorld, terrain, wildWorld } from './support.ts';

const list = <Item>(length: number, make: (i: number) => Item) => Array.from({ length }, (_, i) => make(i));
const spans = list(LIMITS.spansPerColumn, (i) => ({ floor: i * 3, ceiling: i * 3 + 2 }));
const Flock = { Size: [LIMITS.flockSize, LIMITS.flockSize] };
const greedy = {
  SpawnAfterRealTimeRange: ['PT0S', 'PT0S'],
  ConcurrentSpawnsRange: [LIMITS.concurrentSpawns, LIMITS.concurrentSpawns],
  MaxSpawnedNPCs: LIMITS.spawnCap,
  BeaconRadius: LIMITS.radius,
  SpawnRadius: 120,
  YRange: [-LIMITS.radius, LIMITS.radius],
};

test('the most draws of the most entries, in the most storeys, all wanting a fluid that is not there', async () => {
  const NPCs = list(LIMITS.entriesPerRule, (i) => ({ Id: 'Wolf', SpawnFluidTag: `Fluid${i}` }));
  const { world, step } = await beaconWorld({ ...greedy, NPCs }, { terrain: terrain({ spans }) });
  expect(await step(join())).toEqual([]);
  expect(world.stats().refusals).toEqual({ R: { fluid: 1 } });
});

test('the largest flocks, where only a strip will take them', async () => {
  const patches = list(8, (i) => ({ min: [i * 32 - 128, -128], max: [i * 32 - 127, 128], block: 'Rock' }));
  const NPCs = [{ Id: 'Wolf', Flock, SpawnBlockSet: 'Rock' }];
  const options = { terrain: terrain({ spans, patches }) };
  for (const { world, step, run, seen } of [
    await beaconWorld({ ...greedy, NPCs }, options),
    await wildWorld({ NPCs }, options),
  ]) {
    await step(join());
    await run(19);
    expect(seen('spawned')).toEqual([]);
    expect(world.stats().refusals.R.room).toBeGreaterThan(0);
  }
});

test('a round of the largest flocks ends early, with whole flocks, and the next carries on', async () => {
  const { step } = await beaconWorld({ ...greedy, NPCs: [{ Id: 'Wolf', Flock }] });
  for (const events of [await step(join()), await step()]) {
    expect(events.length % LIMITS.flockSize).toBe(0);
    expect(events.length).toBeGreaterThan(2000);
    expect(events.length).toBeLessThan(20_000);
  }
});

test('many markers that all exclude each other make one creature', async () => {
  const markers = list(40_000, (i) => ({
    name: `${i}`,
    rule: 'R',
    at: [(i % 200) - 100, 64, i / 200 - 100] as Position,
  }));
  const { step } = await markerWorld(
    { ExclusionRadius: LIMITS.radius, DeactivationDistance: LIMITS.radius },
    { markers },
  );
  expect(await step(join())).toMatchObject([{ source: '0' }]);
});

test('the longest lists of groups, against the most entries', async () => {
  const groups = list(LIMITS.namesPerList, (i) => `Group${i}`);
  const Ward = {
    SuppressionRadius: LIMITS.radius,
    SuppressedGroups: [...list(9999, (i) => `Other${i}`), groups.at(-1)],
  };
  const { world, step } = await beaconWorld(
    { ...greedy, NPCs: list(LIMITS.entriesPerRule, () => ({ Id: 'Wolf' })) },
    {
      templates: { Wolf: { groups } },
      rules: { suppression: { Ward } },
      suppressors: [{ name: 'w', rule: 'Ward', at: [0, 0, 0] }],
    },
  );
  await step(join());
  expect(world.stats().refusals).toEqual({ R: { suppression: 1 } });
});

test('thousands of beacon rules in one environment raise one beacon each', async () => {
  const rule = { Environments: ['Env_Forest'], NPCs: [{ Id: 'Wolf' }], InitialSpawnDelayRange: [1, 1] };
  const { step, run } = await stage({ rules: { beacons: Object.fromEntries(list(3000, (i) => [`R${i}`, rule])) } });
  await step(join(), join([1, 64, 1], 'bob'));
  expect(only(await run(41), 'spawned')).toHaveLength(3000);
});

test('with every radius and wait at 0, a beacon still spawns, once a tick', async () => {
  const zeros = { BeaconRadius: 0, SpawnRadius: 0, MinDistanceFromPlayer: 0, NPCIdleDespawnTime: 0, MaxSpawnedNPCs: 5 };
  const { step, run, seen } = await beaconWorld({ ...zeros, SpawnAfterRealTimeRange: ['PT0S', 'PT0S'] });
  await step(join());
  await run(9);
  expect(seen('spawned').map(({ tick }) => tick)).toEqual(list(10, (i) => i + 1));
});
