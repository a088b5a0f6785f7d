import { expect, test } from 'vitest';
import { folderOf, NPCs, SPAWN } from '../../content/load/support.ts';
import { MEADOW, teeming, worldFile } from './support.ts';

const Owls = { Environments: ['Meadow'], DayTimeRange: [22, 4], MoonPhaseRange: [1, 2], NPCs };
const WORLD = { terrain: MEADOW, rules: { world: { Owls } } };

async function gates(path: string, flags = '') {
  const { stdout } = await teeming(
    'explain',
    path,
    '--at',
    '-20,64,-5.5',
    '--json',
    ...flags.split(' ').filter(Boolean),
  );
  return (JSON.parse(stdout) as { gate: string | null }[]).map(({ gate }) => gate);
}

test('the flags choose the hour, the day and where a player stands', async () => {
  const path = worldFile(WORLD);
  const flags = ['', '--hour 23:30', '--hour 23 --day 6', '--hour 23 --day 6 --player -18,64,0'];
  const answers = await Promise.all(flags.map((each) => gates(path, each)));
  expect(answers).toEqual([['dayTime'], ['moonPhase'], [null], ['playerDistance']]);
});

test("a world file's inputs count, as far as --ticks goes", async () => {
  const inputs = [
    { tick: 1, type: 'join', player: 'ada', at: [-18, 64, 0] },
    { tick: 3, type: 'leave', player: 'ada' },
  ];
  const path = worldFile({ ...WORLD, clock: { hour: 23, day: 1 }, inputs });
  expect(await Promise.all([gates(path), gates(path, '--ticks 3')])).toEqual([['playerDistance'], [null]]);
});

test('for a folder it says where the ground suits a rule, and it catches a misspelt rule', async () => {
  const folder = folderOf({ [`${SPAWN}/World/Owls.json`]: Owls });
  const [outside, misspelt] = await Promise.all([
    teeming('explain', folder, '--at', '-5,64,0'),
    teeming('explain', folder, '--at', '0,64,0', '--rule', 'Owl'),
  ]);
  expect(outside.stdout).toMatch(/Owls +world +floor .*its plot is at 32,64,32/);
  expect(misspelt).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean "Owls"?') });
});
