import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { readRegion, voxelsOf } from '../../examples/caves/region.js';
import { dataPath, hasData } from '../support/shared-data.ts';

const example = fileURLToPath(new URL('../../examples/caves/main.js', import.meta.url));
const path = dataPath('anvil', 'r.-1.0.mca');
const run = (...args: string[]) => execFileSync(process.execPath, [example, ...args], { encoding: 'utf8' });

describe.skipIf(!hasData('anvil'))('on a real Minecraft region', () => {
  test('cave creatures stand in dark caves, and the others under the sky', async () => {
    const { blockAt, skyLightAt, blockLightAt } = voxelsOf(await readRegion(path));
    const spawns: { template: string; rule: string; at: number[] }[] = JSON.parse(run(path, '--json'));
    const places = spawns.map(({ template, rule, at }) => {
      const [x, y, z] = at.map(Math.floor);
      const above = Array.from({ length: 256 - y }, (_, i) => blockAt(x, y + i, z));
      const headroom = above.findIndex((block) => block !== null && block !== 'Water' && block !== 'Lava');
      const dark = skyLightAt(x, y, z) === 0 && blockLightAt(x, y, z) <= 2;
      return { template, rule, headroom, dark, floor: blockAt(x, y - 1, z) };
    });
    const below = places.filter(({ rule }) => rule === 'Depths');
    const outside = places.filter(({ rule }) => rule === 'Meadow');
    expect(Math.min(below.length, outside.length)).toBeGreaterThan(100);
    expect(
      below.filter(
        ({ template, headroom, dark, floor }) => !dark || !floor || headroom < (template === 'Troll' ? 3 : 1),
      ),
    ).toEqual([]);
    expect(
      outside.filter(({ headroom, floor }) => headroom !== -1 || !['Grass', 'Sand', 'Dirt'].includes(floor)),
    ).toEqual([]);
  });

  test('the report counts the lit chunks and every kind of creature', () => {
    const output = run(path);
    expect(output).toContain("221 of the region's 300 chunks are lit");
    expect(output.match(/^ +\d+ {2}\w+ +(Depths|Meadow)/gm)).toHaveLength(5);
  });
});

test('a file that is not there gets a message and status 1', () => {
  const { status, stderr } = spawnSync(process.execPath, [example, 'r.0.0.mca'], { encoding: 'utf8' });
  expect([status, stderr.trim().split('\n').length]).toEqual([1, 1]);
});
