import { describe, expect, test } from 'vitest';
import type { WorldOptions } from '../../../../src/index.ts';
import { hasData, RULE_PAGE } from '../../../support/shared-data.ts';
import { distance, stage } from '../../../support/world.ts';
import { folderOf, sourceExamples, SPAWN } from '../../content/load/support.ts';
import { HERE, join, kill, oneChunk, terrain } from './support.ts';

/** A world of the page's examples, each named for its folder, at one tick a second. */
function exampleWorld(options: WorldOptions) {
  const files = ['Beacons', 'World', 'Markers', 'Suppression'].map((kind, i) => [
    `Assets/${SPAWN}/${kind}/${kind}.json`,
    sourceExamples()[i],
  ]);
  return stage({ assets: folderOf(Object.fromEntries(files)), tickRate: 1, ...options });
}

describe.skipIf(!hasData(RULE_PAGE))(
  'the examples of the page that describes the format, with no dialect given',
  () => {
    test.each([
      [2, true],
      [3, false],
    ])('goblins in block light %i, at noon: %s', async (blockLight, spawns) => {
      const cave = terrain({ environment: 'Env_Zone1_Caves_Goblins', block: 'Volcanic', blockLight });
      const { step, run, seen } = await exampleWorld({ terrain: cave });
      await step(join());
      await run(200);
      const [first] = seen('spawned');
      expect(Boolean(first)).toBe(spawns);
      if (!spawns) return;
      // 20 to 40 minutes of game time, and then 60 s of idling.
      expect(Math.abs(first.tick - 61)).toBeLessThanOrEqual(20);
      expect(distance(first.at, HERE)).toBeGreaterThanOrEqual(15);
      expect(seen('removed')[0]).toMatchObject({ tick: first.tick + 60, reason: 'idle' });
    });

    test.each([
      [12, ['Flamingo', 'Tortoise']],
      [20, []],
    ])('the oasis at hour %i has %j, with flamingos beside the water', async (hour, expected) => {
      const patches = [{ min: [0, 0], max: [16, 32], block: 'Mud', fluid: { tag: 'Water', depth: 1 } }];
      const oasis = oneChunk({ environment: 'Env_Portals_Oasis', block: 'Portals_Oasis_Soil', patches });
      const { run, seen } = await exampleWorld({ terrain: oasis, clock: { hour }, worldSpawns: { perChunk: 99 } });
      await run(300);
      expect([...new Set(seen('spawned').map(({ template }) => template))].sort()).toEqual(expected);
      const flamingos = seen('spawned').filter(({ template }) => template === 'Flamingo');
      expect(flamingos.filter(({ at }) => at[0] < 16 || at[0] > 20)).toEqual([]);
    });

    test('the bear holds back a marker within 20, and returns after 420 s', async () => {
      const markers = [0, 19].map((x) => ({ name: `m${x}`, rule: 'Markers', at: [x, 67, 0] as typeof HERE }));
      const { step, run, seen } = await exampleWorld({ markers });
      await step(join());
      await step({ type: 'remove', name: 'm19' }, kill('m0'));
      await run(430);
      expect(seen('spawned').map(({ tick, source }) => [tick, source])).toEqual([
        [1, 'm0'],
        [422, 'm0'],
      ]);
    });

    test('the suppression volume is a sphere of 45 that stops markers', async () => {
      const { step, seen } = await exampleWorld({
        groups: { Aggressive: ['Bear_*'] },
        markers: [45, -46].map((x) => ({ name: `m${x}`, rule: 'Markers', at: [x, 64, 0] as typeof HERE })),
        suppressors: [{ name: 's', rule: 'Suppression', at: [0.5, 64, 0.5] }],
      });
      await step(join());
      expect(seen('spawned').map(({ source }) => source)).toEqual(['m-46']);
    });
  },
);
