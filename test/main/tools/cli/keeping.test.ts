import { existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { stage } from '../../../support/world.ts';
import { rewritten } from '../../persistence/recording/support.ts';
import { query } from '../../persistence/store/support.ts';
import { MEADOW, start, summaryOf, teeming, worldFile } from './support.ts';

const DEN = {
  terrain: MEADOW,
  templates: { Newt: { respawnTimerMs: 500, detectionRange: 8, attackDamage: 40, attackIntervalMs: 500 } },
  spawnPoints: [{ name: 'den', template: 'Newt', at: [0, 64, 0], count: 4, radius: 9 }],
  inputs: [
    { tick: 1, type: 'join', player: 'ada', at: [30, 64, 30] },
    { tick: 20, type: 'patch', min: [3, -8], max: [4, 8], solid: true },
    { tick: 30, type: 'grantExperience', player: 'ada', amount: 30 },
    { tick: 200, type: 'grantExperience', player: 'ada', amount: 40 },
  ],
};
const ENDLESS = ['--ticks', '1000000000', '--bots', '2', '--threads', '0', '--events', '-', '--json'];

function den(changes = {}) {
  const world = worldFile({ ...DEN, ...changes });
  return { world, file: (name: string) => join(dirname(world), name) };
}

test('a run with bots that is saved and loaded twice has the events and hash of one that never stopped', async () => {
  const { world, file } = den();
  const [whole] = await Promise.all([
    summaryOf(world, '--ticks', '300', '--bots', '4', '--seed', '3', '--events', file('all')),
    summaryOf(world, '--ticks', '77', '--bots', '4', '--seed', '3', '--events', file('1'), '--save', file('snap')),
  ]);
  await summaryOf(world, '--ticks', '100', '--load', file('snap'), '--save', file('snap'), '--events', file('2'));
  const last = await summaryOf(
    world,
    '--ticks',
    '123',
    '--load',
    file('snap'),
    '--threads',
    '2',
    '--events',
    file('3'),
  );
  expect([whole.killed, whole.players.deaths]).not.toContain(0);
  expect(last).toMatchObject({ hash: whole.hash, ticks: 123, lastTick: 300 });
  expect(['1', '2', '3'].map((name) => readFileSync(file(name), 'utf8')).join('')).toBe(
    readFileSync(file('all'), 'utf8'),
  );
});

test('bots come and go after a load, and take over the players of a snapshot that the library wrote', async () => {
  const { world, file } = den();
  await summaryOf(world, '--ticks', '50', '--bots', '3', '--save', file('snap'));
  const { inputs: _, ...options } = DEN;
  const restored = await stage({ ...(options as object), restore: file('snap') });
  await restored.world.save(file('plain'));
  const load = (snapshot: string, bots: string) =>
    summaryOf(world, '--ticks', '200', '--load', file(snapshot), '--bots', bots);
  const runs = await Promise.all([load('snap', '0'), load('snap', '5'), load('plain', '3')]);
  expect(runs.map(({ players, killed }) => [players.count, killed > 0])).toEqual([
    [1, false],
    [6, true],
    [4, true],
  ]);
});

test('a replay gives the events of the run, and fails at the first tick that differs', async () => {
  const { world, file } = den();
  const { hash } = await summaryOf(
    world,
    '--ticks',
    '210',
    '--bots',
    '3',
    '--record',
    file('rec'),
    '--events',
    file('run'),
  );
  const older = await rewritten(file('rec'), (header) => {
    if (header.type === 'start') header.simulation = 0;
    if (header.type === 'tick' && header.tick === 200) header.digest = 'other';
  });
  const [same, other] = await Promise.all([
    teeming('replay', file('rec'), '--threads', '2', '--region-size', '1', '--events', '-', '--json'),
    teeming('replay', older),
  ]);
  expect(same).toMatchObject({ status: 0, stdout: readFileSync(file('run'), 'utf8') });
  expect(JSON.parse(same.stderr)).toMatchObject({ matches: true, ticks: 210, hash });
  expect(other).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Tick 200 differs.*behaviour has changed/s),
  });
});

test.each(['SIGINT', 'SIGTERM'] as const)('%s still saves, and ends the recording', async (signal) => {
  const { world, file } = den();
  const { child, prints, ended } = start('run', world, ...ENDLESS, '--save', file('snap'), '--record', file('rec'));
  await prints('stdout', 'spawned');
  child.kill(signal);
  const { status, stderr } = await ended;
  const { hash, ticks } = JSON.parse(stderr);
  const [loaded, replayed] = await Promise.all([
    summaryOf(world, '--load', file('snap'), '--ticks', '0'),
    teeming('replay', file('rec'), '--json'),
  ]);
  expect(status).toBe(0);
  expect(loaded).toMatchObject({ hash, lastTick: ticks });
  expect(JSON.parse(replayed.stdout)).toMatchObject({ hash, ticks, ending: 'whole' });
});

test('after kill -9, the recording replays as far as it goes, and says so', async () => {
  const { world, file } = den();
  const { child, prints, ended } = start('run', world, ...ENDLESS, '--record', file('rec'));
  await prints('stdout', 'spawned');
  const { size } = statSync(file('rec'));
  await expect.poll(() => statSync(file('rec')).size, { timeout: 60_000 }).toBeGreaterThan(size);
  child.kill('SIGKILL');
  await ended;
  const stdout = expect.stringMatching(/matches the recording: [1-9].*cut short after tick/s);
  expect(await teeming('replay', file('rec'))).toMatchObject({ status: 0, stdout });
});

test('bad paths are refused before the first tick, and no file is touched', async () => {
  const { world, file } = den();
  writeFileSync(file('old'), 'earlier');
  symlinkSync(world, file('link'));
  const cases: [string[], number, string][] = [
    [['--save', file('no/snap')], 1, '--save: cannot write'],
    [['--save', dirname(world)], 1, 'it is a folder'],
    [['--record', file('old/rec')], 1, 'not a directory'],
    [['--record', file('link')], 2, '--record would overwrite the world'],
    [['--record', file('new'), '--save', file('new')], 2, '--save would overwrite the file of --record'],
    [['--load', file('old')], 2, '--events would overwrite the file of --load'],
    [['--db', file('new'), '--save', file('new')], 2, '--save would overwrite the database'],
    [['--load', file('no')], 1, 'the snapshot does not exist'],
  ];
  for (const [flags, status, message] of cases) {
    const result = await teeming('run', world, '--ticks', '1000000000', '--events', file('old'), ...flags);
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  }
  const refused = await teeming('replay', world, '--events', file('old'));
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('it is not a recording') });
  expect([readFileSync(file('old'), 'utf8'), existsSync(file('new'))]).toEqual(['earlier', false]);
});

test('a database changes no tick of a run, keeps its XP, and is not needed for its replay', async () => {
  const { world, file } = den();
  const run = (...flags: string[]) => summaryOf(world, '--ticks', '60', '--bots', '2', ...flags);
  const [plain, stored] = await Promise.all([run(), run('--db', file('db'))]);
  expect(stored.hash).toBe(plain.hash);
  const again = await run('--db', file('db'), '--record', file('rec'), '--events', file('events'));
  expect(readFileSync(file('events'), 'utf8')).toContain('"player":"ada","gain":30,"experience":60');
  rmSync(file('db'));
  expect(JSON.parse((await teeming('replay', file('rec'), '--json')).stdout)).toMatchObject({
    matches: true,
    hash: again.hash,
  });
});

test('SIGTERM flushes the store', async () => {
  const { world, file } = den();
  const { child, prints, ended } = start('run', world, ...ENDLESS, '--db', file('db'));
  await prints('stdout', '"player":"ada","gain":40');
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ status: 0 });
  const { stdout } = await teeming('run', world, '--ticks', '30', '--db', file('db'), '--events', '-');
  expect(stdout).toContain('"player":"ada","gain":30,"experience":0,"level":2');
});

test('a run says when its database is down, and waits for it before it exits', async () => {
  // While a timer runs, there is always something to write.
  const templates = { Newt: { respawnTimerMs: 1e12 } };
  const { world, file } = den({ templates, inputs: [{ tick: 2, type: 'kill', creature: { source: 'den' } }] });
  const { child, prints, ended } = start('run', world, ...ENDLESS, '--db', file('db'));
  await prints('stdout', '"killed"');
  await query(file('db'), 'alter table world_clocks rename to away');
  await prints('stderr', 'world_clocks; writes are kept and retried');
  child.kill('SIGTERM');
  await prints('stderr', 'Trying again to write the last changes');
  await query(file('db'), 'alter table away rename to world_clocks');
  expect(await ended).toMatchObject({ status: 0 });
});

test('what was imported serves a world file that has no templates of its own', async () => {
  const { world, file } = den();
  expect(await teeming('import', world, '--db', file('db'))).toMatchObject({ status: 0 });
  const spawnPoints = [{ name: 'pond', template: 'Newt', at: [9, 64, 9] }];
  const bare = worldFile({ terrain: MEADOW, spawnPoints, store: file('db') });
  const [summary, check] = await Promise.all([summaryOf(bare, '--ticks', '1'), teeming('check', bare)]);
  expect([summary.spawned, check.status]).toEqual([5, 0]);
});
