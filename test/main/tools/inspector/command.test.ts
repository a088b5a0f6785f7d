import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../../content/load/support.ts';
import { MEADOW, start, summaryOf, teeming, worldFile } from '../cli/support.ts';
import { clientOf, send } from './support.ts';

const URL_LINE = /^http:\S+(?=\n)/m;
const SOON = { timeout: 60_000 };

async function inspect(...args: string[]) {
  const command = start('inspect', ...args);
  let printed = '';
  command.child.stdout.on('data', (text: string) => (printed += text));
  // A program prints lines of its own too.
  const failure = command.ended.then(({ stderr }) => new Error(stderr));
  while (!URL_LINE.test(printed)) {
    const outcome = await Promise.race([once(command.child.stdout, 'data'), failure]);
    if (outcome instanceof Error) throw outcome;
  }
  const [url] = URL_LINE.exec(printed)!;
  return { ...command, url, ...clientOf(url) };
}

test('with no argument it shows the example, until interrupted', async () => {
  const { frame, child, ended, url } = await inspect();
  await expect.poll(async () => (await frame()).id.length, SOON).toBeGreaterThan(5);
  expect(await frame()).toMatchObject({ seed: 'valley', playerCount: 8, pace: { paused: false, maxSpeed: 16 } });
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 0, stdout: `${url}\n` });
});

test('it takes the arguments of run, and stops even while paused', async () => {
  const path = worldFile({ terrain: MEADOW });
  const snapshot = join(dirname(path), 'realm.snap');
  await summaryOf(path, '--ticks', '30', '--seed', 'fen', '--save', snapshot);
  const flags = ['--load', snapshot, '--bots', '3', '--threads', '1', '--paused'];
  const { frame, control, child, ended } = await inspect(path, ...flags);
  expect(await frame()).toMatchObject({ tick: 30, seed: 'fen', threads: 1 });
  await control({ step: true });
  await expect.poll(frame, SOON).toMatchObject({ tick: 31, playerCount: 3 });
  child.kill('SIGTERM');
  expect((await ended).status).toBe(0);
});

test('it makes a world for a pack, behind a token', async () => {
  const { url } = await inspect('examples/valley/assets', '--token', 'key');
  expect(url).toMatch(/\?token=key$/);
  expect([(await send(url, '/')).status, (await send(url, '/?token=key')).status]).toEqual([401, 200]);
});

test('--watch reloads a paused world', async () => {
  const rules = (id: string) => ({ world: { [id]: { Environments: ['Meadow'], NPCs: [{ Id: 'Ox' }] } } });
  const path = worldFile({ terrain: MEADOW, rules: rules('Before') });
  const { ground, prints } = await inspect(path, '--watch', '--paused');
  writeFileSync(path, JSON.stringify({ terrain: MEADOW, rules: rules('After') }));
  await prints('stderr', 'Reloaded after tick 0');
  expect((await ground({ x: 0, z: 0 })).rules).toMatchObject([{ rule: 'After' }]);
});

test('--watch keeps a notice, with file and line, for as long as the page is not true to the files', async () => {
  const rule = (body: string) => `{\n"Environments": ["Meadow"],\n${body}\n}`;
  const good = rule('"NPCs": [{ "Id": "Ox" }]');
  const world = (floor: number) =>
    JSON.stringify(
      { assets: 'pack', scripts: ['ox.mjs'], templates: { Ox: {} }, terrain: { ...MEADOW, floor } },
      null,
      1,
    );
  const script = `export * from '${new URL('brittle.js', import.meta.url).href}';`;
  const path = worldFile(world(64), { 'pack/World/Herd.json': good, 'ox.mjs': script });
  const { frame } = await inspect(path, '--watch', '--paused');
  async function edit(name: string, text: string, ...wanted: RegExp[]) {
    writeFileSync(join(dirname(path), name), text);
    const notices = async () => (await frame()).notices.map(({ level, lines }) => `${level} ${lines.join()}`);
    await expect.poll(notices, SOON).toEqual(wanted.map((pattern) => expect.stringMatching(pattern)));
  }
  await edit('pack/World/Herd.json', rule('"NPCs": [{ "Id": }]'), /^error .*Herd\.json:3:/);
  await edit('pack/World/Herd.json', rule('"NPCs": [{ "Id": "Ox", "Wieght": 2 }]'), /Herd\.json:3:.*Weight/);
  await edit('pack/World/Herd.json', good);
  await edit('world.json', world(60), /^warning .*world\.json:9:2: terrain/);
  await edit('world.json', world(64));
  await edit('ox.mjs', `${script}\n// Edited.`, /^warning .*ox\.mjs: has changed/);
});

test.each(['boss', 'browser 0', 'caves', 'dungeon', 'keep', 'valley', 'weather'])(
  'examples/%s can be inspected',
  async (name) => {
    const { frame, control, child, ended } = await inspect(...`examples/${name}`.split(' '), '--paused');
    expect((await frame()).tick).toBe(0);
    await control({ step: true });
    await expect.poll(frame, SOON).toMatchObject({ tick: 1, terrain: { extent: { minY: expect.any(Number) } } });
    child.kill('SIGINT');
    expect((await ended).status).toBe(0);
  },
);

test("a program's world can be looked at after it has closed", async () => {
  const { frame, control } = await inspect('examples/weather/run.js');
  await control({ speed: 16 });
  await expect
    .poll(frame, SOON)
    .toMatchObject({ tick: 900, notices: [{ title: 'The program has closed this world' }] });
});

test('no program in a pack is run', async () => {
  const rule = { Environments: ['Meadow'], NPCs: [{ Id: 'Ox' }] };
  const folder = folderOf({ 'World/Herd.json': rule, 'main.js': 'process.exit(9)' });
  expect((await (await inspect(folder, '--paused')).frame()).tick).toBe(0);
});

test('it opens a recording, whatever its name', async () => {
  const path = join(folderOf({}), 'last night');
  await summaryOf('--ticks', '40', '--record', path);
  const { frame, control, child, ended } = await inspect(path);
  await control({ seek: 25 });
  await expect.poll(frame, SOON).toMatchObject({ tick: 25, playerCount: 8, timeline: { last: 40, goal: null } });
  child.kill('SIGINT');
  expect((await ended).status).toBe(0);
  expect(await teeming('inspect', path, '--watch')).toMatchObject({
    status: 2,
    stderr: 'error: --watch does not apply to a recording\n',
  });
});

test('mistakes are named, with no stack trace', async () => {
  const { port } = new URL((await inspect('--paused')).url);
  expect(await teeming('inspect', 'not-read.json', '--host', '192.0.2.1')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'error: --host: needs a token, since it is not a loopback address\n',
  });
  expect(await teeming('inspect', '--port', port)).toEqual({
    status: 1,
    stdout: '',
    stderr: `error: The inspector cannot listen on 127.0.0.1, port ${port}: the port is in use\n`,
  });
});
