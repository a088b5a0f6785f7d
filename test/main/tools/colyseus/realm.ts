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

async function startProcess(settings) {
  const port = await freePort();
  const child = fork(new URL('process.js', import.meta.url), [JSON.stringify({ port, ...settings })], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const said = [];
  // Colyseus sends metrics this way too.
  child.on('message', (text) => typeof text === 'string' && said.push(text));
  const exited = once(child, 'exit');
  const end = (signal = 'SIGKILL') => (child.kill(signal), exited);
  onTestFinished(() => end().then(() => {}));
  await until(() => said.includes('listening'));
  return { url: `ws://127.0.0.1:${port}`, child, said, exited, end };
}

/** East runs in one process and west in the other. Ada is in the east, and the store has her at level 2 with 30 XP. */
export async function startRealm(checkEveryMs = 1e9) {
  const [store, { url: redis }] = await Promise.all([freshDatabase(), privateRedis()]);
  const [east, west] = await Promise.all([0, 1].map(() => startProcess({ store, redis, checkEveryMs })));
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
