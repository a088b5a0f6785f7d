import { expect, test } from 'vitest';
import type { Position } from '../../../../src/index.ts';
import { distance, only } from '../../../support/world.ts';
import { beaconWorld, HERE, join, markerWorld, wildWorld } from './support.ts';

function ward(fields: object = {}, at: Position = HERE) {
  const Ward = { SuppressionRadius: 60, SuppressedGroups: ['Hostile'], ...fields };
  return { rules: { suppression: { Ward } }, suppressors: [{ name: 'ward', rule: 'Ward', at }] };
}

const worlds = { beacon: beaconWorld, marker: markerWorld, world: wildWorld };

test.each([
  ['beacon', 'inside and of a listed group', {}, ward(), false],
  ['beacon', 'outside the sphere, straight below it', {}, ward({}, [0, 125, 0]), true],
  ['beacon', 'of another group', { NPCs: [{ Id: 'Deer' }] }, ward(), true],
  ['beacon', 'under an empty list', {}, ward({ SuppressedGroups: [] }), true],
  ['beacon', 'with OverrideSpawnSuppressors', { OverrideSpawnSuppressors: true }, ward(), true],
  ['world', 'inside and of a listed group', {}, ward(), false],
  ['world', 'grouped by a pattern', { NPCs: [{ Id: 'Deer' }] }, { ...ward(), groups: { Hostile: ['D*r'] } }, false],
  ['marker', 'without SuppressSpawnMarkers', {}, ward(), true],
  ['marker', 'on the very edge', {}, ward({ SuppressSpawnMarkers: true }, [60.5, 64, 0.5]), false],
  ['marker', 'of another group', { NPCs: [{ Id: 'Deer' }] }, ward({ SuppressSpawnMarkers: true }), true],
] as const)('a %s spawn %s', async (kind, _, rule, options, spawns) => {
  const { step, run, seen } = await worlds[kind](rule, options as never);
  await step(join());
  await run(100);
  expect(seen('spawned').length > 0).toBe(spawns);
});

test('a spawn that is suppressed for a minute tries once a second, and then happens', async () => {
  const { world, step, run } = await beaconWorld({}, ward());
  await step(join());
  expect(await run(1219)).toEqual([]);
  expect(world.stats().refusals).toEqual({ R: { suppression: 60 } });
  expect(await step({ type: 'remove', name: 'ward' })).toMatchObject([{ type: 'spawned' }]);
});

test("it leaves alone the living, spawn points and the host's own spawns", async () => {
  const { rules, suppressors } = ward();
  const { world, step, run } = await wildWorld({}, { rules });
  await run(40);
  const spawnPoint = { name: 'den', template: 'Wolf', at: HERE };
  await step(
    { type: 'place', suppressor: suppressors[0] },
    { type: 'place', spawnPoint },
    { type: 'spawn', template: 'Wolf', at: HERE },
  );
  await run(100);
  expect(world.stats().alive).toBe(4);
});

test('no member of a flock spills into the sphere', async () => {
  const options = { ...ward({ SuppressionRadius: 20 }), worldSpawns: { perChunk: 200 } };
  const { run } = await wildWorld({ NPCs: [{ Id: 'Wolf', Flock: 'Group_Large' }] }, options);
  const nearest = Math.min(...only(await run(800), 'spawned').map(({ at }) => distance(at, HERE)));
  expect(nearest).toBeGreaterThan(20);
  expect(nearest).toBeLessThan(21);
});

test("a beacon's SpawnSuppression holds back other sources, and not the beacon", async () => {
  const { suppression } = ward({ SuppressSpawnMarkers: true }).rules;
  const rules = { suppression, markers: { M: { NPCs: [{ Id: 'Wolf' }] } } };
  const { step, run, seen } = await beaconWorld(
    { SpawnSuppression: 'Ward' },
    { rules, markers: [{ name: 'm', rule: 'M', at: HERE }] },
  );
  await step(join());
  await run(50);
  expect(seen('spawned')).toMatchObject([{ source: 'b' }]);
  await step({ type: 'remove', name: 'b' });
  await run(20);
  expect(seen('spawned')).toMatchObject([{ source: 'b' }, { source: 'm' }]);
});
