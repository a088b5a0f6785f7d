/** Worlds that share a database, and other programs that use it too. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import Sqlite from 'libsql';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freshDatabase, hasPostgres } from '../../support/postgres.ts';
import { AT, DIST, grant, onBoth, open, query, storedPlayers, tempFolder } from '../persistence/store/support.ts';

const run = promisify(execFile);
const sqlite = () => join(tempFolder(), 'realm.db');
const BACKENDS = `select pid from pg_stat_activity where datname = current_database() and application_name = 'teeming'`;
const PATIENTLY = { timeout: 30_000 };

const backendsOf = async (url) => (url.startsWith('postgres') ? (await query(url, BACKENDS)).length : 0);

/** How many wrote the players' rows. On SQLite it is an upper bound: each adds a page or more to the log. */
async function transactionsOf(url) {
  if (url.startsWith('postgres')) return (await query(url, 'select distinct xmin::text from player_progress')).length;
  return new Sqlite(url).prepare('pragma wal_checkpoint(passive)').all()[0].log;
}

/** Worlds named w0, w1 and so on, each with a player of its name who has earned 7 XP that is not yet written. */
function openMany(url, count) {
  return Promise.all(
    Array.from({ length: count }, async (_, i) => {
      const opened = await open({ url, world: `w${i}`, writeEveryMs: 1e9, closeTimeoutMs: 5000 });
      await opened.enter(`w${i}`);
      await opened.step(grant(`w${i}`, 7));
      return opened;
    }),
  );
}

/** Another program's transaction, which stays open until what this returns is called. */
async function inTransaction(url, statement) {
  if (!url.startsWith('postgres')) {
    const db = new Sqlite(url);
    db.exec(`pragma busy_timeout = 30000; begin immediate; ${statement}`);
    return async () => void (db.exec('rollback'), db.close());
  }
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  await client.query(`begin; ${statement}`);
  return () => client.end();
}

function host(store, rest) {
  const code = `
    const world = await (await import(${JSON.stringify(DIST)})).createWorld({ threads: 0, store: ${JSON.stringify(store)} });
    const earn = async (amount) => {
      world.send({ type: 'grantExperience', player: 'ada', amount });
      await world.tick();
    };
    world.send({ type: 'join', player: 'ada', at: [0, 64, 0], level: 1 });
    ${rest}`;
  return ['--input-type=module', '-e', code];
}

onBoth((fresh) => {
  test('worlds share one thread, and their writes a few transactions', async () => {
    const url = await fresh();
    const worlds = await openMany(url, 40);
    const threads = worlds.map(({ world }) => [...world.internals.observers][0].client.channel.thread.worker);
    expect(new Set(threads).size).toBe(1);
    const isPostgres = url.startsWith('postgres');
    if (!isPostgres) await query(url, 'pragma wal_checkpoint(truncate)');
    await Promise.all(worlds.map(({ world }) => world.flush()));
    expect([...(await storedPlayers(url)).values()]).toEqual(worlds.map(() => [1, 7]));
    expect(await transactionsOf(url)).toBeLessThan(isPostgres ? 20 : 40);
    expect(await backendsOf(url)).toBeLessThanOrEqual(4);
  });

  test("one world's failing write does not fail the others in its transaction", async () => {
    const url = await fresh();
    const worlds = await openMany(url, 6);
    await query(
      url,
      url.startsWith('postgres')
        ? `alter table player_progress add constraint no_w3 check (player <> 'w3' or experience = 0)`
        : `create trigger no_w3 before insert on player_progress when new.player = 'w3' begin select raise(abort, 'no_w3'); end`,
    );
    const flushes = worlds.map(({ world }) => world.flush());
    await Promise.all(flushes.toSpliced(3, 1));
    expect((await worlds[3].untilTold()).message).toContain('no_w3');
    expect(worlds.map(({ world }) => world.stats().store.state).join()).toBe('up,up,up,down,up,up');
    await query(
      url,
      url.startsWith('postgres') ? 'alter table player_progress drop constraint no_w3' : 'drop trigger no_w3',
    );
    await flushes[3];
    expect([...(await storedPlayers(url)).values()]).toEqual(worlds.map(() => [1, 7]));
  });

  test('while a lock stops all writes, the state is down, joins and other databases go on, and nothing is lost', async () => {
    const url = await fresh();
    const [{ world, step, untilTold }] = await openMany(url, 1);
    const [elsewhere] = await openMany(sqlite(), 1);
    const isPostgres = url.startsWith('postgres');
    const release = await inTransaction(url, isPostgres ? 'lock table player_progress in exclusive mode' : 'select 1');
    const flushed = world.flush();
    expect((await untilTold()).message).toMatch(/lock/);
    await elsewhere.world.flush();
    await step({ type: 'join', player: 'bob', at: AT });
    await expect.poll(async () => (await step(), world.player('bob')), PATIENTLY).toBeDefined();
    expect(world.stats().store.state).toBe('down');
    expect(await backendsOf(url)).toBeLessThanOrEqual(4);
    await release();
    await flushed;
    expect((await storedPlayers(url)).get('w0')).toEqual([1, 7]);
  });

  test('the store starts under a preload that opens a port', async () => {
    const url = await fresh();
    const preload = join(tempFolder(), 'preload.cjs');
    const port = JSON.stringify(process.platform === 'win32' ? join('\\\\?\\pipe', preload) : `${preload}.sock`);
    writeFileSync(
      preload,
      `const server = require('net').createServer().listen(${port}).unref(); process.on('exit', () => server.close());`,
    );
    const args = host(url, 'await earn(5); await world.close();');
    await run(process.execPath, ['-r', preload, ...args]);
    await run(process.execPath, args, {
      env: { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` },
    });
    expect((await storedPlayers(url)).get('ada')[1]).toBeGreaterThanOrEqual(5);
  });
});

test.skipIf(!hasPostgres)("an operator's uncommitted insert of one player's row holds up nobody", async () => {
  const url = await freshDatabase();
  const { world, step, enter } = await open(url);
  const release = await inTransaction(url, `insert into player_progress values ('bob', 9, 0)`);
  await enter('ada', 'bob', 'cy');
  await step(grant('ada', 1), grant('bob', 2), grant('cy', 3));
  await world.flush();
  expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [1, 1], cy: [1, 3] });
  expect(world.stats().store.state).toBe('up');
  await release();
  await step(grant('bob', 2));
  await world.flush();
  expect((await storedPlayers(url)).get('bob')).toEqual([1, 4]);
});

test('two worlds in memory share nothing', async () => {
  const [first, second] = [await open(':memory:'), await open(':memory:')];
  await first.step({ type: 'join', player: 'ada', at: AT, level: 4 });
  await first.world.flush();
  expect(await second.enter('ada')).toEqual([[1, 0]]);
});

test("a flush is durable after another copy of SQLite in the host's process has opened and closed the file", async () => {
  const url = sqlite();
  const folder = tempFolder();
  for (const name of ['libsql', '@libsql', '@neon-rs', 'detect-libc']) {
    const from = fileURLToPath(new URL(`../../../node_modules/${name}`, import.meta.url));
    cpSync(from, join(folder, 'node_modules', name), { recursive: true });
  }
  const args = host(
    url,
    `await earn(1); await world.flush();
    const Other = (await import('node:module')).createRequire(${JSON.stringify(join(folder, 'index.js'))})('libsql');
    const other = new Other(${JSON.stringify(url)});
    other.exec('select * from player_progress');
    other.close();
    await earn(41); await world.flush();
    process.kill(process.pid, 'SIGKILL');`,
  );
  await expect(run(process.execPath, args)).rejects.toMatchObject({ signal: 'SIGKILL', stderr: '' });
  expect((await storedPlayers(url)).get('ada')).toEqual([1, 42]);
});

describe.skipIf(!hasPostgres)('a connection that goes silent', () => {
  /** Once `silence` is called, the first connection to send that text passes nothing more, not even its end. */
  async function proxied(url) {
    const { hostname, port } = new URL(url);
    const sockets = [];
    let trigger = null;
    const server = createServer((near) => {
      const far = connect(Number(port), hostname);
      let isSilent = false;
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        sockets.push(from.on('error', () => {}).on('close', () => isSilent || to.destroy()));
        from.on('data', (data) => {
          if (from === near && trigger && data.includes(trigger)) [isSilent, trigger] = [true, null];
          if (!isSilent) to.write(data);
        });
      }
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => {
      server.close();
      for (const socket of sockets) socket.destroy();
    });
    return {
      via: Object.assign(new URL(url), { host: `127.0.0.1:${server.address().port}` }).href,
      silence: (text) => (trigger = text),
    };
  }

  test.each(['begin', 'player_progress', 'commit'])(
    'at %s is replaced by close, and its backend is ended',
    async (text) => {
      const url = await freshDatabase();
      const { via, silence } = await proxied(url);
      const { world, enter, step } = await open({ url: via, writeEveryMs: 1e9, closeTimeoutMs: 8000 });
      await enter('ada');
      await step(grant('ada', 42));
      silence(text);
      await world.close();
      expect((await storedPlayers(url)).get('ada')).toEqual([1, 42]);
      await expect.poll(() => query(url, BACKENDS), PATIENTLY).toEqual([]);
    },
  );
});
