import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { MEADOW, start, summaryOf, teeming, worldFile } from './support.ts';

const DEN = {
  terrain: MEADOW,
  templates: { Newt: { respawnTimerMs: 100, experience: 150 } },
  spawnPoints: [{ name: 'den', template: 'Newt', at: [0, 64, 0], count: 2 }],
};
const ENDLESS = ['--ticks', '1000000000', '--bots', '2', '--threads', '0', '--events', '-', '--json'];

test('the bundled example is clean, and shows every kind of spawn and the whole round of a life', async () => {
  const [summary, check] = await Promise.all([summaryOf(), teeming('check', '--strict', 'examples/valley/world.json')]);
  expect(check.status).toBe(0);
  expect(new Set(summary.sources.map(({ kind }) => kind))).toEqual(new Set(['point', 'marker', 'beacon', 'world']));
  expect(summary).toMatchObject({ neverSpawned: [], faults: [] });
  const { fights, killed, respawned, suppressed, players } = summary;
  expect([fights, killed, respawned, suppressed, players.levelUps, players.respawns]).not.toContain(0);
});

test("a world file's inputs arrive on their ticks, and the summary and the events agree", async () => {
  const inputs = [
    { tick: 1, type: 'join', player: 'ada', at: [20, 64, 20] },
    { tick: 3, type: 'kill', creature: { source: 'den' }, by: 'ada' },
    { tick: 4, type: 'die', player: 'nobody' },
  ];
  const { stdout, stderr } = await teeming('run', worldFile({ ...DEN, ticks: 10, inputs }), '--events', '-', '--json');
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.filter(({ type }) => type === 'spawned').map(({ tick }) => tick)).toEqual([1, 1, 5]);
  expect(JSON.parse(stderr)).toMatchObject({
    ticks: 10,
    spawned: 3,
    killed: 1,
    respawned: 1,
    alive: 2,
    players: { count: 1, experience: 150, levelUps: 1, topLevel: 2 },
    refusedInputs: [{ input: 'die (unknown)', count: 1 }],
    tickMs: { p50: expect.any(Number), p99: expect.any(Number), max: expect.any(Number) },
  });
});

test('the seed changes the hash, and threads and region size do not', async () => {
  const path = worldFile({ ...DEN, seed: 7, ticks: 100, bots: 3 });
  const flags = [[], ['--seed', '7', '--threads', '2', '--region-size', '1'], ['--seed', '8']];
  const [plain, same, other] = await Promise.all(flags.map((each) => summaryOf(path, ...each)));
  expect(same).toMatchObject({ hash: plain.hash, threads: 2 });
  expect(other.hash).not.toBe(plain.hash);
});

test('the summary names the gate that stopped a rule, and escapes names', async () => {
  const rules = {
    world: { 'Owl\u001b[2J': { Environments: ['Meadow'], DayTimeRange: [22, 4], NPCs: [{ Id: 'Newt' }] } },
  };
  const { stdout, stderr } = await teeming('run', worldFile({ ...DEN, rules, ticks: 100 }));
  expect(stdout).toContain('world  Owl\\u001b[2J  stopped by the dayTime gate 4 times');
  expect(stdout + stderr).not.toContain('\u001b');
});

test('bad content gets its place and status 1, and leaves an old events file alone', async () => {
  const path = worldFile('{\n  "tickRate": "fast"\n}');
  const events = join(dirname(path), 'events.jsonl');
  writeFileSync(events, 'earlier');
  const { status, stderr } = await teeming('run', path, '--events', events);
  expect(status).toBe(1);
  expect(stderr).toContain('world.json:2:15: tickRate:');
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readFileSync(events, 'utf8')).toBe('earlier');
});

test.each([
  ['run --ticks 1.5', 'whole number'],
  ['run --threads 65', 'from 0 to 64'],
  ['run --dialect gaem', 'docs, game'],
  ['run --db', 'argument missing'],
  ['run --save -', 'cannot write to stdout'],
  ['replay', 'missing required argument'],
  ['replay a.rec --fast', 'unknown option'],
  ['explain w.json --at 1,2', 'three numbers'],
  ['', 'Usage'],
])('teeming %s is bad usage', async (line, message) => {
  const result = await teeming(...line.split(' ').filter(Boolean));
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('--version prints that of the package', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await teeming('--version')).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test.skipIf(!existsSync('/dev/full'))('a full disk fails the run', async () => {
  const result = await teeming('run', worldFile(DEN), '--events', '/dev/full');
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('no space left') });
});

test.each(['SIGINT', 'SIGTERM', 'a closed pipe'] as const)('%s ends the run with a summary', async (cause) => {
  const { child, prints, ended } = start('run', worldFile(DEN), ...ENDLESS);
  await prints('stdout', 'spawned');
  if (cause === 'a closed pipe') child.stdout.destroy();
  else child.kill(cause);
  const { status, stderr } = await ended;
  expect(status).toBe(0);
  expect(JSON.parse(stderr)).toMatchObject({ interrupted: true, hash: expect.any(String) });
});
