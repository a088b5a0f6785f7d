import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { archiveOf, SPAWN } from '../../content/load/support.ts';
import { BIN, summaryOf, teeming } from './support.ts';

const GHOULS = {
  Environments: ['Moor'],
  NPCs: [{ Id: 'Ghoul', Weight: 1, SpawnBlockSet: 'Soil' }],
  DayTimeRange: [6, 18],
  LightRanges: { Light: [0, 7] },
};
const MOD = {
  [`${SPAWN}/World/Ghouls.json`]: GHOULS,
  'Server/NPC/Roles/Ghoul.json': { Type: 'Generic', MaxHealth: 9 },
};

test('check, explain and run read a jar with no flags', async () => {
  const jar = await archiveOf('mod.jar', MOD);
  const checked = await teeming('check', jar, '--strict');
  expect(checked).toMatchObject({ status: 0, stdout: expect.stringContaining('game dialect, as it is an archive') });
  expect((await teeming('explain', jar, '--at', '32,64,32')).stdout).toMatch(/✓ Ghouls/);
  expect((await summaryOf(jar, '--ticks', '200')).spawned).toBeGreaterThan(0);
});

test('run says what ground it assumed for each rule, and which rules it could not make spawn', async () => {
  const zip = await archiveOf('mod.zip', {
    ...MOD,
    [`${SPAWN}/World/Slip.json`]: { Environments: ['Fen'], NPCs: [{ Id: 'Ghoul', Weight: 1, SpawnBlockSet: 'Soyl' }] },
    [`${SPAWN}/World/Orphan.json`]: { Parent: 'Zone1_Base', Environments: ['Heath'] },
  });
  const { ground, neverSpawned } = await summaryOf(zip, '--ticks', '200');
  expect(ground.map(({ rule, assumed }) => `${rule}: ${assumed}`)).toEqual([
    'Ghouls: Moor; Soil_Grass; under cover, with sky light 1',
    'Slip: Fen; Soyl (made up, as the block set Soyl is not defined); open sky',
  ]);
  expect(neverSpawned).toMatchObject([{ rule: 'Orphan', impossible: expect.stringContaining('without its parent') }]);
  expect((await teeming('run', zip, '--ticks', '1')).stdout).toMatch(
    /Ground assumed.*\n +world +Ghouls +Moor; Soil_Grass/,
  );
});

test("--assets gives a mod the game's files, and run shows only the mod's rules", async () => {
  const game = await archiveOf('Assets.zip', { [`${SPAWN}/World/Base.json`]: GHOULS, ...MOD });
  const mod = await archiveOf('mod.zip', { [`${SPAWN}/World/Own.json`]: { Parent: 'Base', Environments: ['Fen'] } });
  const { sources, neverSpawned } = await summaryOf(mod, '--assets', game, '--ticks', '200');
  expect(sources.map(({ name }) => name)).toEqual(['Own']);
  expect(neverSpawned).toEqual([]);
  expect((await teeming('check', mod, '--assets', game)).stdout).not.toContain('game-parent');
});

test('run gives each role a spawn point if the mod has no rules, and water if it swims', async () => {
  const zip = await archiveOf('mod.zip', {
    'Server/NPC/Roles/Ray.json': { Type: 'Variant', Reference: 'Template_Swimming_Passive', Modify: { MaxHealth: 9 } },
  });
  const { sources, ground } = await summaryOf(zip, '--ticks', '5');
  expect(sources).toMatchObject([{ kind: 'point', templates: { Ray: 1 } }]);
  expect(ground).toMatchObject([{ rule: 'Ray', assumed: expect.stringContaining('under deep Water') }]);
});

test('an output may not overwrite the archive', async () => {
  const zip = await archiveOf('mod.zip', MOD);
  const before = readFileSync(zip);
  for (const flag of ['--events', '--save', '--record']) {
    expect((await teeming('run', zip, '--ticks', '1', flag, zip)).status).not.toBe(0);
  }
  expect(readFileSync(zip)).toEqual(before);
});

/** Checks an archive with a small heap. Buffers lie outside the heap, so it also gives the most memory ever held. */
function checkCapped(archive: string) {
  // The system's own peak would count this process, which the child is forked from.
  const report = `data:text/javascript,let most = 0; const look = () => (most = Math.max(most, process.memoryUsage.rss()));
    setInterval(look, 2).unref(); process.on('exit', () => console.error(look() >> 20));`;
  const flags = ['--max-old-space-size=96', '--import', report];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, BIN, 'check', archive], {
    encoding: 'utf8',
  });
  expect(Number.parseInt(stderr)).toBeLessThan(200);
  expect(status).toBe(1);
  return stdout;
}

test('an archive that unpacks past the limit is refused without being unpacked', async () => {
  const blank = Buffer.alloc(1 << 20, ' ');
  const many = Array.from({ length: 70 }, (_, i) => [`${SPAWN}/World/R${i}.json`, blank]);
  expect(checkCapped(await archiveOf('many.zip', Object.fromEntries(many)))).toContain('the limit is 64 MiB');

  const one = await archiveOf('one.zip', { [`${SPAWN}/World/R.json`]: Buffer.alloc(200 << 20, ' ') });
  expect(checkCapped(one)).toContain('the limit is 64 MiB');

  // The same, with an index that claims 100 bytes.
  const bytes = readFileSync(one);
  bytes.writeUInt32LE(100, bytes.lastIndexOf('PK\u0001\u0002') + 24);
  writeFileSync(one, bytes);
  expect(checkCapped(one)).toContain('is damaged');
});

test('bots are a match for strong roles', async () => {
  const Modify = {
    MaxHealth: 5000,
    _InteractionVars: { Bite: { Interactions: [{ DamageCalculator: { BaseDamage: 200 } }] } },
  };
  const zip = await archiveOf('mod.zip', { 'Server/NPC/Roles/Rex.json': { Reference: 'Template_Predator', Modify } });
  expect(await summaryOf(zip, '--ticks', '300')).toMatchObject({ killed: 1, players: { deaths: 0 } });
});
