import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { MEADOW, start, summaryOf, teeming, worldFile } from '../cli/support.ts';
import { clientOf, send } from './support.ts';

const SOON = { timeout: 60_000 };

async function inspect(...args: string[]) {
  const command = start('inspect', ...args);
  const [url] = (await once(command.child.stdout, 'data')) as string[];
  return { ...command, url: url.trim(), ...clientOf(url.trim()) };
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
