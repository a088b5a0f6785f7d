import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { addressOf } from '../../../../src/main/content/load/store-address.ts';
import { parseWorldFile } from '../../../../src/main/content/load/world-file.ts';
import { open } from '../../persistence/store/support.ts';
import { MEADOW, teeming, worldFile } from '../../tools/cli/support.ts';

const URL = 'postgres://ada:hunter2@127.0.0.1/realm';

const REFUSED = {
  [`"${URL}"`]: 'in quotes',
  [`'${URL}'`]: 'in quotes',
  [`“${URL}”`]: 'in quotes',
  '"realm.db"': 'in quotes',
  [` ${URL}`]: 'space at one end',
  'realm.db\r': 'control character',
  'jdbc:postgresql://127.0.0.1/realm?user=ada&password=hunter2': 'Leave out jdbc:',
  'JDBC:sqlite:realm.db': 'Leave out jdbc:',
  'host=127.0.0.1 password=hunter2': 'Write its settings',
  'dbname = realm': 'Write its settings',
  'Server=127.0.0.1;Uid=ada;Pwd=hunter2': 'Write its settings',
  '{"password":"hunter2"}': 'Write its settings',
  'realm.db?key=hunter2': 'Write its settings',
  'PASSWORD=hunter2': 'must be the path',
  'file:realm.db': 'path alone',
  'FILE:///tmp/realm.db': 'path alone',
  'sqlite:realm.db': 'path alone',
  'sqlite3::memory:': 'path alone',
  ':MEMORY:': 'exactly :memory:',
  $DATABASE_URL: 'name of a variable',
  '--json': 'begins with a dash',
  [`DATABASE_URL=${URL}`]: 'must be the path',
  [join('/srv', URL)]: 'must be the path',
  [encodeURIComponent(URL)]: 'must be the path',
  'ada:hunter2@127.0.0.1/realm': 'must be the path',
  'ada:hunter2/x@127.0.0.1': 'must be the path',
  'localhost:5432/realm': 'must be the path',
  'postgres:realm': 'must be the path',
  'postgresql+psycopg2://ada:hunter2@127.0.0.1/realm': 'must be the path',
  'cockroach://127.0.0.1/realm': 'must be the path',
  'MySQL://ada:hunter2@127.0.0.1/realm': 'not MySQL:',
  'postgres://ada:x@hunter2?y@127.0.0.1/realm': 'Percent-encode',
  'postgres://127.0.0.1/realm&password=hunter2': 'wrong place',
  'postgres://127.0.0.1/realm password=hunter2': 'wrong place',
  'postgres://127.0.0.1/realm?user=ada;password=hunter2': 'wrong place',
  'postgres://ada%3Ahunter2@127.0.0.1/realm': 'wrong place',
};

test.each(Object.entries(REFUSED))(
  'the store %j is refused, in the options and in a world file',
  async (store, why) => {
    expect(() => addressOf(store)).toThrow(why);
    const { options } = await parseWorldFile(worldFile({ store }));
    const error = await open(options.store).catch((thrown) => thrown);
    expect(error.message).toContain(why);
    expect(inspect(error)).not.toContain('hunter2');
  },
);

test('an unusual path is still a path, and a URL is labelled without its password', () => {
  const paths = [
    'my realm.db',
    "O'Brien/a.db",
    'day=3/a.db',
    'a@b/c.db',
    'at-10:30.db',
    './--json',
    './file:a',
    'C:\\a@b\\c.db',
  ];
  for (const path of paths) expect(addressOf(path)).toMatchObject({ kind: 'sqlite', target: resolve(path) });
  const labels = {
    'POSTGRESQL://ada:hunter2@db/realm\n': 'postgresql://ada@db/realm',
    'postgres://ada:hunter 2@db:5/realm?sslmode=require': 'postgres://ada@db:5/realm',
    'postgres://db/realm?user=ada&password=hunter@2': 'postgres://db/realm',
    'postgres://ada:hunter2@/realm?host=/run/postgresql': 'postgres://ada@localhost/realm',
  };
  for (const [url, label] of Object.entries(labels)) expect(addressOf(url)).toMatchObject({ kind: 'postgres', label });
});

test.each([
  ['run', '--db', '--json'],
  ['run', '--save', '--json'],
  ['run', '--events', '--ticks=3'],
  ['run', '--record', '-h'],
  ['run', '--seed', '--json'],
  ['inspect', '--token', '--paused'],
  ['replay', 'run.rec', '--script', '--json'],
])('a flag is not taken for a value: %s %s %s', async (...args) => {
  expect(await teeming(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('That is a flag') });
});

test.each([
  [['--db', `"${URL}"`], 'in quotes'],
  [[`--database=${URL}`], 'unknown option'],
  [['--save', URL], 'goes after --db'],
  [['--db', 'host=127.0.0.1', 'password=hunter2'], 'too many arguments'],
])('the command line prints no password, and makes no file: %j', async (args, why) => {
  const path = worldFile({ terrain: MEADOW, ticks: 1 });
  const { stdout, stderr } = await teeming('run', path, ...args);
  expect(stderr).toContain(why);
  expect(stdout + stderr).not.toContain('hunter2');
  expect(readdirSync(join(path, '..'))).toEqual(['world.json']);
});
