/** Two real processes, with a real Redis and PostgreSQL. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { freshDatabase, hasPostgres, queryPostgres } from '../../../support/postgres.ts';
import { canStartRedis, privateRedis } from '../../../support/redis.ts';
import { freePort } from '../../../support/servers.ts';
import { grant } from '../../persistence/store/support.ts';
import { enter, until } from './client.ts';

export const canRun = hasPostgres && canStartRedis;

export async function spawnProcess(settings) {
  const port = await freePort();
  const child = fork(new URL('process.js', import.meta.url), [JSON.stringify({ port, ...settings })], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const said = [];
  const logged = [];
  const stderr = [];
  child.on('message', (message) => (typeof message === 'string' ? said.push(message) : logged.push(message.logged)));
  child.stderr.on('data', (text) => stderr.push(text));
  const exited = once(child, 'exit');
  const end = (signal = 'SIGKILL') => (child.kill(signal), exited);
  onTestFinished(() => end().then(() => {}));
  return { url: `ws://127.0.0.1:${port}`, child, said, logged, exited, end, stderr: () => stderr.join('') };
}

export async function startProcess(settings) {
  const started = await spawnProcess(settings);
  await until(() => started.said.includes('listening') || started.child.exitCode !== null).catch(() => {});
  // Another program may take a port between its being found free and the process's start.
  if (started.stderr().includes('EADDRINUSE')) return startProcess(settings);
  if (!started.said.includes('listening')) throw new Error(`The process did not start:\n${started.stderr()}`);
  return started;
}

/** East runs in one process and west in the other. Ada is in the east, and the store has her at level 2 with 30 XP. */
export async function startRealm(checkEveryMs = 1e9) {
  const [store, { url: redis }] = await Promise.all([freshDatabase(), privateRedis()]);
  // Only when asked, so that a test knows what the store holds and which write it has caught.
  const writeEveryMs = 1e9;
  const [east, west] = await Promise.all([0, 1].map(() => startProcess({ store, redis, checkEveryMs, writeEveryMs })));
  const ada = await enter([east.url], 'east', 'ada');
  await enter([west.url], 'west', 'bo');
  await apply(ada, grant('ada', 130));
  await ada.ask('flush', null, 'flushed');
  expect([east.said, west.said]).toEqual([
    ['listening', 'opened east'],
    ['listening', 'opened west'],
  ]);
  return { store, redis, east, west, ada };
}

export const apply = (client, input, event = 'experience') => client.ask('input', input, event);
export const movesOf = async (store) =>
  (await queryPostgres(store, "select moves from player_places where player = 'ada'"))[0].moves;

/** Lets a transaction begin and stops it at a row, to be killed there. */
export async function catchAt(store, lock) {
  const db = new pg.Client(store);
  await db.connect();
  await db.query(`begin; ${lock}`);
  const waiting = "select 1 from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()";
  return { caught: () => until(async () => (await queryPostgres(store, waiting)).length > 0), release: () => db.end() };
}

export const living = ({ creatures }, name) =>
  [...creatures.values()].filter(({ template, state }) => template === name && state !== 'dead');

/** Resolves once the store has a snapshot of the east that was taken after this call. */
export async function nextSnapshot(store, client) {
  const snapshots = new Set();
  await until(async () => {
    await client.ask('flush', null, 'flushed');
    const rows = await queryPostgres(store, "select md5(snapshot) from zone_snapshots where zone = 'east'");
    return rows.length > 0 && snapshots.add(rows[0].md5).size > 2;
  });
}
