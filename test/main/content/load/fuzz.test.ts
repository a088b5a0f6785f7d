import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examineContent } from '../../../../src/main/content/load/load.ts';
import { parseWorldFile } from '../../../../src/main/content/load/world-file.ts';
import { formatProblem } from '../../../../src/main/content/problems/problem.ts';
import { isLong } from '../../../support/long.ts';
import { checkContent, folderOf, habitat, NPCs } from './support.ts';

const at = [0, 64, 0];
const world = {
  clock: { hour: 3 },
  terrain: { min: [0, 0], max: [9, 9], patches: [{ min: [1, 1], max: [2, 2], spans: [{ floor: 3 }] }] },
  templates: { Newt: { script: 'patrol', groups: ['Shy'], loot: [{ item: 'Tail', count: [1, 2] }] } },
  spawnPoints: [{ name: 'a', template: 'Newt', at, waypoints: [at, { at }] }],
  markers: [{ name: 'b', rule: 'Nest', at }],
  groups: { Shy: ['N*'] },
  blockSets: { Wet: ['Mud'] },
  flocks: { Few: { Type: 'Weighted', MinSize: 2, SizeWeights: [1, 2] } },
  rules: {
    beacons: {
      Base: { ...habitat, InitialSpawnDelayRange: [1, 2], SpawnAfterGameTimeRange: ['PT1M', 'PT2M'] },
      Mire: { Parent: 'Base', LightRanges: { Light: [0, 9] }, SpawnSuppression: 'Calm' },
    },
    world: { Fen: { ...habitat, Despawn: { DayTimeRange: [1, 2] }, MoonPhaseWeightModifiers: [1, 1, 1, 1, 0] } },
    markers: { Nest: { NPCs: [...NPCs, { Name: 'Newt', Flock: { Size: [1, 2] }, SpawnBlockSet: 'Wet' }] } },
    suppression: { Calm: { SuppressionRadius: 4, SuppressedGroups: ['Shy'] } },
  },
};

type Holder = Record<string, unknown>;

function slotsOf(value: unknown): [Holder, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[value as Holder, key], ...slotsOf(child)]);
}

const oddity = fc.oneof(
  fc.anything({ maxDepth: 2, withBigInt: true, withMap: true, withNullPrototype: true }),
  fc.constantFrom<unknown>('__proto__', 'Mire', '*', '7', 'PT', -1, 0, 1e308, null, undefined),
);

test('options with any values swapped in give problems or sound rules, and never a crash', async () => {
  const survives = fc.asyncProperty(fc.array(fc.tuple(fc.nat(), oddity), { maxLength: 3 }), async (swaps) => {
    const options: unknown = JSON.parse(JSON.stringify(world));
    const slots = slotsOf(options);
    for (const [pick, value] of swaps) {
      const [holder, key] = slots[pick % slots.length];
      holder[key] = value;
    }
    const { errors, warnings, spawnRules } = await examineContent(options);
    expect([...errors, ...warnings].map(formatProblem).filter((line) => /\p{Cc}|Invalid/u.test(line))).toEqual([]);
    const unsound = slotsOf(spawnRules).filter(
      ([holder, key]) => holder[key] === undefined || Number.isNaN(holder[key]),
    );
    expect(unsound).toEqual([]);
  });
  await fc.assert(survives, { seed: 1, numRuns: isLong ? 1500 : 150 });
});

test('a world file with any bytes changed gives problems that have a position, and never a crash', async () => {
  const path = join(folderOf({}), 'world.json');
  const inputs = [{ tick: 1, type: 'hit', creature: { source: 'a' }, damage: 1 }];
  const clean = Buffer.from(JSON.stringify({ ...world, ticks: 5, inputs }));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('{}[],:"\\/*-0e ')));
  const survives = fc.asyncProperty(fc.array(fc.tuple(fc.nat(), byte), { maxLength: 3 }), async (changes) => {
    const bytes = Buffer.from(clean);
    for (const [offset, value] of changes) bytes[offset % bytes.length] = value;
    writeFileSync(path, bytes);
    const { options, origin } = await parseWorldFile(path);
    const { errors, warnings } = await checkContent(options, origin);
    expect([...errors, ...warnings].filter(({ file, line }) => file !== path || line === null)).toEqual([]);
    expect(changes.length > 0 ? [] : errors).toEqual([]);
  });
  await fc.assert(survives, { seed: 1, numRuns: isLong ? 1000 : 100 });
});
