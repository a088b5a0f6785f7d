import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Column, Input, WorldOptions } from '../../../../src/index.ts';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { sunlight, withinHours } from '../../../../src/shared/base/time.ts';
import type { Entry, Habitat, SpawnRules, WorldRule } from '../../../../src/shared/content/rules.ts';
import { dataPath, hasData } from '../../../support/shared-data.ts';
import { stage } from '../../../support/world.ts';
import { HERE, join } from './support.ts';

const folders = hasData('hytale') ? readdirSync(dataPath('hytale'), { withFileTypes: true }) : [];
const packs = await Promise.all(
  folders
    .filter((item) => item.isDirectory())
    .map(async ({ name }) => {
      const assets = dataPath('hytale', name);
      return { assets, spawnRules: (await loadContent({ assets, dialect: 'game' })).spawnRules };
    }),
);
const every = <Kind extends 'beacons' | 'world' | 'markers' | 'suppression'>(kind: Kind) =>
  packs.flatMap(({ assets, spawnRules }) =>
    spawnRules[kind].map((rule) => ({ id: rule.id, assets, spawnRules, rule: rule as SpawnRules[Kind][number] })),
  );

function groundFor({ blockSets }: SpawnRules, entries: readonly Entry[]): Column {
  const entry = entries.find(({ weight }) => weight > 0)!;
  const block = entry.blockSet ? blockSets.get(entry.blockSet)!.include[0].replaceAll('*', '') || 'Soil' : 'Soil';
  return { block, fluid: entry.fluidTag ? { tag: entry.fluidTag, depth: 1 } : null };
}

/** An hour, a day and a light that the rule allows. */
function climateFor(rule: Habitat & Partial<WorldRule>) {
  const day = [0, 1, 2, 3, 4].find((phase) => phase >= (rule.moonPhases?.[0] ?? 0) && rule.moonWeights?.[phase] !== 0);
  for (let i = 0; i < 48 * 256; i++) {
    const [hour, skyLight, blockLight] = [(i >> 8) / 2, (i >> 4) & 15, i & 15];
    const sun = sunlight(skyLight, hour);
    const light = { block: blockLight, sky: skyLight, sun, brightest: Math.max(sun, blockLight) };
    const isLit = rule.light.every(({ reads, levels }) => light[reads] >= levels[0] && light[reads] <= levels[1]);
    if (isLit && withinHours(rule.hours ?? [0, 24], hour)) return { hour, day, skyLight, blockLight };
  }
  throw new Error(`No light suits ${rule.id}`);
}

/** Whether the rule spawns within 150 s, in which a game day passes in a second. */
async function spawns(id: string, options: WorldOptions, column: Column, inputs: Input[]) {
  const terrain = { min: [-64, -64], max: [64, 64], ...column } as WorldOptions['terrain'];
  const clock = { daySeconds: 1, frozen: true, ...options.clock };
  const { world, step } = await stage({ dialect: 'game', tickRate: 1, autoBeacons: false, ...options, clock, terrain });
  let found = false;
  for (let tick = 0; tick < 150 && !found; tick++) {
    found = (await step(...(tick === 0 ? inputs : []))).some((event) => event.type === 'spawned' && event.rule === id);
  }
  await world.close();
  return found;
}

describe.skipIf(!hasData('hytale'))("other people's rules", () => {
  test('number 53', () => {
    expect([...every('beacons'), ...every('world'), ...every('markers'), ...every('suppression')]).toHaveLength(53);
  });

  test.each(every('world'))('the world rule $id', async ({ id, assets, spawnRules, rule }) => {
    const { hour, day, ...light } = climateFor(rule);
    const column = { ...groundFor(spawnRules, rule.entries), ...light, environment: rule.environments[0] };
    const options = { assets, clock: { hour, day }, worldSpawns: { perChunk: 500, everySeconds: 1 } };
    expect(await spawns(id, options, column, [])).toBe(true);
    expect(await spawns(id, options, { ...column, environment: 'Elsewhere' }, [])).toBe(false);
  });

  test.each(every('beacons'))('the beacon rule $id', async ({ id, assets, spawnRules, rule }) => {
    const { hour, day, ...light } = climateFor(rule);
    const column = { ...groundFor(spawnRules, rule.entries), ...light, environment: rule.environments[0] };
    const rise = Math.max(rule.yRange[0], Math.min(0, rule.yRange[1]));
    const options = {
      assets,
      clock: { hour, day },
      beacons: [{ name: 'b', rule: id, at: [0, 64 - rise, 0] as typeof HERE }],
      worldSpawns: { perChunk: 0 },
    };
    const player = join([rule.beaconRadius * 0.9, 64 - rise, 0]);
    expect(await spawns(id, options, column, [player])).toBe(true);
    expect(await spawns(id, options, column, [join([rule.beaconRadius + 1, 64, 0])])).toBe(false);
    expect(await spawns(id, options, { ...column, ceiling: 65 }, [player])).toBe(false);
  });

  test.each(every('markers'))('the marker rule $id', async ({ id, assets, spawnRules, rule }) => {
    const column = groundFor(spawnRules, rule.entries);
    const options = { assets, markers: [{ name: 'm', rule: id, at: HERE }] };
    const inputs: Input[] = [
      join([Math.max(rule.deactivationDistance, rule.exclusionRadius + 1), 64, 0.5]),
      { type: 'trigger', name: 'm' },
    ];
    expect(await spawns(id, options, column, inputs)).toBe(true);
    expect(await spawns(id, options, column, rule.exclusionRadius > 0 ? [join()] : [])).toBe(false);
    expect(await spawns(id, options, { ...column, floor: 63 - Math.ceil(rule.maxDropHeight) }, inputs)).toBe(false);
  });

  test.each(every('suppression'))('the suppression rule $id', async ({ id, assets, rule }) => {
    const blocks = async (height: number) => {
      const { world, step, run, seen } = await stage({
        assets,
        autoBeacons: false,
        templates: { Wolf: { groups: [rule.groups[0]] } },
        rules: {
          beacons: { B: { Environments: [], NPCs: [{ Id: 'Wolf' }], SpawnRadius: 0, MinDistanceFromPlayer: 0 } },
        },
        beacons: [{ name: 'b', rule: 'B', at: HERE }],
        suppressors: [{ name: 's', rule: id, at: [0.5, 64 + height, 0.5] }],
      });
      await step(join());
      await run(201);
      return [seen('spawned').length, Object.keys(world.stats().refusals.B ?? {}).includes('suppression')];
    };
    expect(await blocks(rule.radius)).toEqual([0, true]);
    expect(await blocks(rule.radius + 1)).toEqual([1, false]);
  });
});
