import { execFile } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inspect, promisify } from 'node:util';
import { expect, test } from 'vitest';
import { canStartPostgres, privatePostgres } from '../../../support/postgres.ts';
import { freePort } from '../../../support/servers.ts';
import { stage } from '../../../support/world.ts';
import {
  AT,
  breakPlayers,
  DIST,
  grant,
  onBoth,
  open,
  query,
  spawnTicks,
  storedPlayers,
  tempFolder,
} from './support.ts';

const root = fileURLToPath(new URL('../../../..', import.meta.url));

/** Runs a host that never closes its world. */
function runHost(store, entry = DIST) {
  const code = `
    const world = await (await import(${JSON.stringify(entry)})).createWorld({ store: ${JSON.stringify(store)} });
    world.send({ type: 'join', player: 'ada', at: [0, 64, 0], level: 8 });
    await world.tick();`;
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', code]);
}

onBoth((fresh) => {
  test('worlds that open an empty database together migrate it once', async () => {
    const url = await fresh();
    await Promise.all(['a', 'b', 'c', 'd'].map((world) => runHost({ url, world })));
    expect(await query(url, 'select * from teeming_format')).toEqual([{ version: 2 }]);
  });

  test('a migration that fails leaves nothing behind, and a newer format is refused', async () => {
    const url = await fresh();
    await query(url, 'create table respawn_timers (theirs text)');
    await expect(open(url)).rejects.toThrow(/respawn_timers.* already exists/);
    await expect(query(url, 'select * from creature_templates')).rejects.toThrow(/creature_templates/);

    await query(url, 'create table teeming_format (version integer)');
    await query(url, 'insert into teeming_format values (999)');
    await expect(open(url)).rejects.toThrow(/format \(999\) is newer than this version of Teeming knows/);
    expect(await query(url, 'select * from teeming_format')).toEqual([{ version: 999 }]);
  });

  test('an idle world lets the process end, once it has written what it owes or said that it could not', async () => {
    const url = await fresh();
    expect(await runHost({ url, writeEveryMs: 1e9 })).toEqual({ stdout: '', stderr: '' });
    expect((await storedPlayers(url)).get('ada')).toEqual([8, 0]);

    await query(url, 'alter table player_progress drop column experience');
    const failed = await runHost({ url, closeTimeoutMs: 300 }).catch((error) => error);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('could not be written') });
  });
});

test('a newer SQLite file, or one that is no database, is left byte for byte', async () => {
  const folder = tempFolder();
  const [newer, notes] = [join(folder, 'newer.db'), join(folder, 'notes.txt')];
  await query(newer, 'create table teeming_format (version integer); insert into teeming_format values (2000)');
  writeFileSync(notes, 'Not a database at all.\n'.repeat(50));
  const before = [readFileSync(newer), readFileSync(notes)];
  await expect(open(newer)).rejects.toThrow(/newer\.db cannot be used: its format \(2000\)/);
  await expect(open(notes)).rejects.toThrow(/notes\.txt cannot be used: file is not a database/);
  await expect(open(join(folder, 'no/realm.db'))).rejects.toThrow(/its folder does not exist/);
  expect([readFileSync(newer), readFileSync(notes)]).toEqual(before);
  expect(readdirSync(folder).sort()).toEqual(['newer.db', 'notes.txt']);
});

test.skipIf(!canStartPostgres)('a PostgreSQL database that could not hold every name is refused', async () => {
  const { url } = await privatePostgres();
  await query(url, `create database latin encoding 'LATIN1' template template0`);
  await expect(open(url.replace(/postgres$/, 'latin'))).rejects.toThrow('its encoding is LATIN1');
});

test('no error holds a password', async () => {
  const host = `127.0.0.1:${await freePort()}`;
  const stores = {
    [`postgres://ada:hunter2@${host}/realm`]: `postgres://ada@${host}/realm cannot be used: connect ECONNREFUSED`,
    [`postgresql://${host}/realm?password=hunter2`]: 'ECONNREFUSED',
    [`postgres://ada:hunter2/#@${host}/realm`]: 'Percent-encode',
    [`postgres://127.0.0.1:1/hunter2@${host}/realm`]: 'Percent-encode',
    [`postgres:/ada:hunter2@${host}/realm`]: 'or begin postgres://',
    [`mysql://ada:hunter2@${host}/realm`]: 'not mysql:',
  };
  for (const [url, expected] of Object.entries(stores)) {
    const error = await open(url).catch((thrown) => thrown);
    expect(error.message).toContain(expected);
    expect(inspect(error)).not.toContain('hunter2');
  }
});

test('without pg, SQLite works and a PostgreSQL URL says what to install', async () => {
  const folder = tempFolder();
  for (const name of ['dist', 'package.json']) cpSync(join(root, name), join(folder, name), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies)) {
    mkdirSync(join(folder, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name));
  }
  const entry = pathToFileURL(join(folder, 'dist/index.js')).href;
  await runHost(join(folder, 'realm.db'), entry);
  await expect(runHost(`postgres://127.0.0.1:${await freePort()}/realm`, entry)).rejects.toThrow(/npm install pg/);
});

test('a database worker that dies is replaced, and nothing is lost', async () => {
  const url = join(tempFolder(), 'realm.db');
  const { world, step, enter, untilTold } = await open(url);
  await enter('ada');
  const [store] = world.internals.observers;
  const mend = await breakPlayers(url);
  await step(grant('ada', 42));
  const flushed = world.flush();
  await store.client.channel.thread.worker.terminate();
  await untilTold();
  await mend();
  await flushed;
  expect((await storedPlayers(url)).get('ada')).toEqual([1, 42]);
});

test('the store runs beside simulation workers', async () => {
  const store = join(tempFolder(), 'realm.db');
  const { world, step } = await stage({ store, threads: 1 });
  world.send({ type: 'join', player: 'ada', at: AT, level: 3 });
  await Promise.all([step(), world.flush()]);
  expect((await storedPlayers(store)).get('ada')).toEqual([3, 0]);
});

test('a database of format 1 still opens', async () => {
  const url = join(tempFolder(), 'realm.db');
  copyFileSync(join(root, 'test/fixtures/stored/realm-v1.db'), url);
  const { world, enter, run } = await open(url);
  expect(await enter('ada', `O'Brien\n"__proto__"`, 'new')).toEqual([
    [3, 120],
    [7, 5],
    [1, 0],
  ]);
  expect(world.player('ada').required).toBe(400);
  expect(world.creatures()).toMatchObject([{ template: 'Wolf', source: 'den', health: 60 }, { source: 'den' }]);
  expect(spawnTicks(await run(250))).toEqual([200]);
});
