import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'libsql';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
// The built package, since a database worker that must compile itself is slow to start.
import { createWorld } from '../../../../dist/index.js';
import { freshDatabase, hasPostgres, queryPostgres } from '../../../support/postgres.ts';

export const AT = [0, 64, 0];
export const DIST = new URL('../../../../dist/index.js', import.meta.url).href;

/** A boss that is away for 200 ticks. */
export const LAIR = {
  templates: { Boss: { experience: 150, respawnTimerMs: 10_000, roamRadius: 0 } },
  spawnPoints: [{ name: 'lair', template: 'Boss', at: AT }],
};

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'teeming-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs one statement as another program would, and gives any rows. */
export async function query(url, text) {
  if (url.startsWith('postgres')) return queryPostgres(url, text);
  const db = new Sqlite(url);
  try {
    db.exec('pragma busy_timeout = 30000');
    return text.startsWith('select') ? db.prepare(text).all() : (db.exec(text), []);
  } finally {
    db.close();
  }
}

/** The same tests on each database. `fresh` gives the `store` of one that is empty. */
export function onBoth(tests: (fresh: () => Promise<string>) => void) {
  describe('on SQLite', () => {
    tests(async () => join(tempFolder(), 'realm.db'));
  });
  describe.skipIf(!hasPostgres)('on PostgreSQL', () => {
    tests(freshDatabase);
  });
}

/** For a file that opens one world after another, each of which would start the database thread anew. */
export function keepThreadRunning() {
  let world;
  beforeAll(async () => void (world = await createWorld({ threads: 0, store: ':memory:' })));
  afterAll(() => world.close());
}

export async function open(store, options = {}) {
  const world = await createWorld({ threads: 0, terrain: { min: [-16, -16], max: [16, 16] }, store, ...options });
  onTestFinished(() => world.close().catch(() => {}));

  /** Sends inputs and runs one tick. */
  async function step(...inputs) {
    for (const input of inputs) world.send(input);
    return (await world.tick()).events;
  }

  async function run(ticks) {
    const events = [];
    for (let i = 0; i < ticks; i++) events.push(...(await step()));
    return events;
  }

  /** Joins with no level, waits for the rows, and gives each player's level and XP. */
  async function enter(...players) {
    for (const player of players) world.send({ type: 'join', player, at: AT });
    await world.flush();
    await step();
    return players.map((player) => progressOf(world.player(player)));
  }

  /** Ticks until the host has been told of a failure. */
  async function untilTold() {
    for (; ; await sleep(10)) {
      const fault = (await step()).find(({ type }) => type === 'fault');
      if (fault) return fault;
    }
  }

  return { world, step, run, enter, untilTold };
}

export const progressOf = (player) => player && [player.level, player.experience];
export const grant = (player, amount) => ({ type: 'grantExperience', player, amount });
export const kill = (source, by?) => ({ type: 'kill', creature: { source }, by });
export const spawnTicks = (events) => events.filter(({ type }) => type === 'spawned').map(({ tick }) => tick);

/** Makes every read and write of players fail, until what it returns is called. */
export async function breakPlayers(url) {
  await query(url, 'alter table player_progress rename to away');
  return () => query(url, 'alter table away rename to player_progress');
}

export async function storedPlayers(url) {
  const rows = await query(url, 'select * from player_progress');
  return new Map(rows.map(({ player, level, experience }) => [player, [Number(level), Number(experience)]]));
}
