import { chmodSync, linkSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshDatabase, hasPostgres } from '../../../support/postgres.ts';
import { grant, open, storedPlayers, tempFolder } from './support.ts';

test('a backup holds every tick that has ended, opens as a store, and is as private as the database', async () => {
  const [url, folder] = [join(tempFolder(), 'realm.db'), tempFolder()];
  const { world, step, enter } = await open({ url, writeEveryMs: 1e9 });
  chmodSync(url, 0o600);
  const copy = join(folder, "ada's copy.db");
  await enter('ada');
  await world.backup(copy);
  await step(grant('ada', 42));
  await Promise.all([world.backup(copy), world.backup(copy)]);
  expect(readdirSync(folder)).toEqual(["ada's copy.db"]);
  expect(statSync(copy).mode).toBe(statSync(url).mode);
  await step(grant('ada', 1));
  await Promise.all([world.backup(join(folder, 'last.db')), world.close()]);
  expect(await (await open(copy)).enter('ada')).toEqual([[1, 42]]);
  expect((await storedPlayers(join(folder, 'last.db'))).get('ada')).toEqual([1, 43]);
});

test("a backup refuses the database's own files under any name, and a path that has another's log", async () => {
  const folder = tempFolder();
  const [url, soft, hard, other] = ['realm.db', 'soft', 'hard', 'other.db'].map((name) => join(folder, name));
  const { world } = await open(url);
  symlinkSync(url, soft);
  linkSync(url, hard);
  for (const path of [url, `${url}-wal`, `${url}-shm`, `${url}-journal`, soft, hard]) {
    await expect(world.backup(path)).rejects.toThrow('it would overwrite the database');
  }
  writeFileSync(`${other}-wal`, 'left by a crash');
  await expect(world.backup(other)).rejects.toThrow('other.db-wal exists');
  await expect(world.backup(join(folder, 'no/copy.db'))).rejects.toThrow('ENOENT');
  await expect(world.backup('')).rejects.toThrow('path');
});

test('any other store says what to do', async () => {
  const folder = tempFolder();
  const stores = [
    [undefined, 'has no store'],
    [':memory:', 'no file to copy'],
  ];
  if (hasPostgres) stores.push([await freshDatabase(), 'pg_dump']);
  for (const [store, why] of stores) {
    await expect((await open(store)).world.backup(join(folder, 'copy.db'))).rejects.toThrow(why);
  }
  expect(readdirSync(folder)).toEqual([]);
});
