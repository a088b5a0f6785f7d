import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, SPAWN } from '../../content/load/support.ts';
import { MEADOW, start, worldFile } from './support.ts';

const WORLD = { assets: 'pack', terrain: MEADOW, ticks: 1, worldSpawns: { perChunk: 1000, everySeconds: 0.2 } };
const ruleFor = (Id: string) => ({ Environments: ['Meadow'], NPCs: [{ Id }] });

function saveByRename(path: string, content: unknown) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}~`, JSON.stringify(content));
  renameSync(`${path}~`, path);
}

test('--watch follows new folders, renamed saves and the world file, and outlives an error', async () => {
  const path = worldFile(WORLD, { [`pack/${SPAWN}/World/First.json`]: ruleFor('Newt') });
  const added = join(dirname(path), 'pack', SPAWN, 'World/New/Deep/Second.json');
  const { child, prints, ended } = start('run', path, '--watch', '--events', '-');
  await prints('stderr', 'Watching');

  saveByRename(added, ruleFor('Toad'));
  await prints('stdout', '"template":"Toad"');
  saveByRename(added, { ...ruleFor('Eel'), DayTimeRange: 'noon' });
  await prints('stderr', 'Second.json:1:');
  await prints('stderr', 'Not reloaded');
  saveByRename(added, ruleFor('Heron'));
  await prints('stdout', '"template":"Heron"');

  saveByRename(path, { ...WORLD, templates: { Newt: { health: -1 } } });
  await prints('stderr', 'world.json:1:');
  saveByRename(path, { ...WORLD, seed: 2, templates: { Newt: { data: 'spotted' } } });
  await prints('stdout', '"data":"spotted"');
  await prints('stderr', 'Restart to apply the change to seed.');

  child.kill('SIGINT');
  const { status, stdout, stderr } = await ended;
  expect(status).toBe(0);
  expect(stdout).not.toContain('Eel');
  expect(stderr).toContain('Hash');
});

test('--watch sees changes under a path with a backslash, as every path on Windows has', async () => {
  const folder = join(folderOf({}), 'my\\game');
  const [path, rule] = [join(folder, 'world.json'), join(folder, 'pack', SPAWN, 'World/First.json')];
  saveByRename(path, WORLD);
  saveByRename(rule, ruleFor('Newt'));
  const { child, prints } = start('run', path, '--watch', '--events', '-');
  await prints('stderr', 'Watching');

  saveByRename(rule, ruleFor('Toad'));
  await prints('stdout', '"template":"Toad"');
  saveByRename(path, { ...WORLD, templates: { Toad: { data: 'warty' } } });
  await prints('stdout', '"data":"warty"');
  expect(child.exitCode).toBeNull();
});

test.each(['pack', `pack/${SPAWN}`, '.'])('--watch goes on seeing the folder %s after it is replaced', async (part) => {
  const root = folderOf({});
  const rule = `pack/${SPAWN}/World/First.json`;
  function writeGame(name: string, role: string) {
    saveByRename(join(root, name, 'world.json'), WORLD);
    saveByRename(join(root, name, rule), ruleFor(role));
  }
  writeGame('game', 'Newt');
  const { child, prints } = start('run', join(root, 'game/world.json'), '--watch', '--events', '-');
  await prints('stderr', 'Watching');

  for (let round = 0; round < 3; round++) {
    writeGame('next', `Toad${round}`);
    rmSync(join(root, 'game', part), { recursive: true });
    renameSync(join(root, 'next', part), join(root, 'game', part));
    await prints('stdout', `"template":"Toad${round}"`);
    saveByRename(join(root, 'game', rule), ruleFor(`Heron${round}`));
    await prints('stdout', `"template":"Heron${round}"`);
  }
  expect(child.exitCode).toBeNull();
});
