/** Where libsql is not what Kysely expects. Some of these would abort the process, so they run in one of their own. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { DIST, grant, open, query, storedPlayers, tempFolder } from '../persistence/store/support.ts';

const IMPATIENT = { closeTimeoutMs: 200 };

/** Runs `code` with a `world` that owes a write, and `other`, another program's connection to its database. */
async function runHost(code, settings = {}) {
  const store = { url: join(tempFolder(), 'realm.db'), writeEveryMs: 1e9, ...settings };
  const host = `
    import Sqlite from 'libsql';
    import { createWorld } from ${JSON.stringify(DIST)};
    const world = await createWorld({ store: ${JSON.stringify(store)} });
    const other = new Sqlite(${JSON.stringify(store.url)});
    other.exec('pragma busy_timeout = 30000');
    world.send({ type: 'join', player: 'ada', at: [0, 64, 0], level: 8 });
    await world.tick();
    ${code}`;
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', host]);
}

test('once another program lets go of its lock, the next write works', async () => {
  const url = join(tempFolder(), 'realm.db');
  const { world, step, enter, untilTold } = await open(url);
  await enter('ada');
  const other = new Sqlite(url);
  other.exec('pragma busy_timeout = 30000; begin immediate');
  await step(grant('ada', 42));
  const flushed = world.flush();
  expect((await untilTold()).message).toContain('database is locked');
  other.exec('commit');
  other.close();

  const errors = new Set();
  const watch = setInterval(() => errors.add(world.stats().store.error), 5);
  await flushed.finally(() => clearInterval(watch));
  expect([...errors].filter((error) => error && !error.includes('database is locked'))).toEqual([]);
  expect((await storedPlayers(url)).get('ada')).toEqual([1, 42]);
});

test('a close that gives up on a locked database leaves the process running', async () => {
  const code = `other.exec('begin immediate'); await world.close().catch((error) => console.log(error.message));`;
  expect(await runHost(code, IMPATIENT)).toEqual({
    stdout: expect.stringContaining('could not be written'),
    stderr: '',
  });
});

test('process.exit in the middle of a write keeps its status', async () => {
  const code = `other.exec('begin immediate'); world.flush(); setTimeout(() => process.exit(7), 300);`;
  await expect(runHost(code, IMPATIENT)).rejects.toMatchObject({ code: 7, stderr: '' });
});

test('text that is not UTF-8 is read as far as it can be', async () => {
  const { stdout } = await runHost(`
    other.exec("insert into creature_templates (name, health) values (cast(x'4cf67765' as text), -1)");
    await world.reload().catch((error) => console.log(error.errors[0].field));`);
  expect(stdout).toMatch(/^creature_templates.*L\ufffdwe.*health/);
});

test('a database that another program made in UTF-16 works', async () => {
  const url = join(tempFolder(), 'realm.db');
  await query(url, `pragma encoding = 'UTF-16le'; create table theirs (a)`);
  const { world, step } = await open(url);
  await query(url, `insert into creature_templates (name) values ('Löwe')`);
  await world.reload();
  expect(await step({ type: 'spawn', template: 'Löwe', at: [0, 64, 0] })).toMatchObject([{ template: 'Löwe' }]);
});
