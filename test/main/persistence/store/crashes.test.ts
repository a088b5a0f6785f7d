import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import seedrandom from 'seedrandom';
import { expect, onTestFinished, test } from 'vitest';
import { isLong } from '../../../support/long.ts';
import { canStartPostgres, freshDatabase, hasPostgres, privatePostgres } from '../../../support/postgres.ts';
import { AT, grant, kill, LAIR, open, progressOf, query, storedPlayers, tempFolder } from './support.ts';

const KILLS = isLong ? 100 : 4;
const HOST = fileURLToPath(new URL('crashing-host.js', import.meta.url));

/** Runs the host, and kills it some `share` of the way through a save. Gives the last that it said of each thing. */
async function crash(store, snapshot, share) {
  const child = spawn(process.execPath, [HOST, store, snapshot]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const said = {};
  let errors = '';
  let timer;
  child.stderr.on('data', (text) => (errors += text));
  createInterface(child.stdout).on('line', (line) => {
    const news = JSON.parse(line);
    if (news.saved && said.confirmed) timer ??= setTimeout(() => child.kill('SIGKILL'), share * news.saved.ms);
    Object.assign(said, news);
  });
  const [, signal] = await once(child, 'close');
  expect(signal).toBe('SIGKILL');
  expect(errors).toMatch(/^(Teeming \(default\): .*\n)*$/);
  return said;
}

async function crashOften(store, times, random) {
  const snapshot = join(tempFolder(), 'world.snapshot');
  let { confirmed, saved } = await crash(store, snapshot, 0);
  for (let i = 0; i < times; i++) {
    const next = await crash(store, snapshot, random());
    const { experience, alive, ticks } = next.found;
    expect(ticks).toBeGreaterThan(saved.ticks);
    // The write in hand may have landed, but only as a whole.
    expect([0, 1]).toContain(experience[0] - confirmed.experience[0]);
    expect({ values: new Set(experience).size, alive }).toEqual({ values: 1, alive: 0 });
    ({ confirmed, saved } = next);
  }
  return confirmed.experience[0];
}

test(`after each of ${KILLS} kills, the database and the snapshot open and hold all that flush confirmed`, async () => {
  const sqlite = () => join(tempFolder(), 'realm.db');
  const stores = [...Array.from({ length: isLong ? 3 : 1 }, sqlite), hasPostgres ? await freshDatabase() : sqlite()];
  const times = KILLS / stores.length;
  const earned = await Promise.all(stores.map((store, i) => crashOften(store, times, seedrandom(`crash-${i}`))));
  expect(Math.min(...earned)).toBeGreaterThan(times);
}, 900_000);

test.skipIf(!canStartPostgres)('PostgreSQL restarted in mid-run loses nothing', async () => {
  const server = await privatePostgres();
  const url = server.url.replace('@', ':hunter2@');
  const { world, step, enter } = await open(
    { url, writeEveryMs: 1 },
    { ...LAIR, templates: { Boss: { respawnTimerMs: 1e9 } }, levels: [] },
  );
  await query(url, `insert into player_progress values ('late', 5, 5)`);
  await enter('ada');
  let granted = 0;
  const faults = [];
  /** The world goes on ticking, and Ada on earning, until the promise settles. */
  async function playUntil(promise) {
    let isOver = false;
    void promise.finally(() => (isOver = true));
    for (; !isOver; granted++, await sleep(2)) {
      const events = await step(grant('ada', 1));
      expect(events.map(({ seq }) => seq)).toEqual([...events.keys()]);
      faults.push(...events.filter(({ type }) => type === 'fault'));
    }
  }

  await playUntil(world.flush());
  await playUntil(server.stop());
  world.send(kill('lair'));
  world.send({ type: 'join', player: 'late', at: AT });
  do await playUntil(sleep(10));
  while (faults.length === 0);
  expect(world.stats().store).toMatchObject({ state: 'down', waitingPlayers: 1 });
  expect(JSON.stringify([faults, world.stats()])).not.toContain('hunter2');
  await playUntil(server.start());
  await playUntil(world.flush());
  await playUntil(server.restart());
  await world.close();

  expect(progressOf(world.player('late'))).toEqual([5, 5]);
  expect((await storedPlayers(url)).get('ada')).toEqual([1, granted]);
  expect(await query(url, 'select source from respawn_timers')).toEqual([{ source: 'lair' }]);
});
