import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { SqliteConnection, stopSqlite } from '../../../src/main/database/worker/sqlite.ts';
import { tempFolder } from '../persistence/store/support.ts';

test('a read that meets a lock leaves no lock of its own behind', async () => {
  const path = join(tempFolder(), 'realm.db');
  const other = new Sqlite(path);
  other.exec('create table marks (mark integer)');
  const connection = new SqliteConnection(path);
  onTestFinished(async () => {
    other.close();
    await connection.close().then(stopSqlite);
  });
  await connection.open();
  const read = () => connection.query('select mark from marks');
  await read();

  other.exec('begin exclusive');
  await expect(read()).rejects.toThrow('database is locked');
  other.exec('commit');
  await read();
  other.exec('insert into marks values (1)');
  await connection.query('pragma journal_mode = wal');
  expect((await read()).rows).toEqual([{ mark: 1 }]);
});
