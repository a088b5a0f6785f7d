import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'libsql';
import pg from 'pg';
import { expect, test } from 'vitest';
import { pinoLog } from '../../support/log.ts';
import { freshDatabase, hasPostgres } from '../../support/postgres.ts';
import { breakPlayers, DIST, grant, onBoth, open, query, tempFolder } from '../persistence/store/support.ts';

const PATIENT = { timeout: 30_000 };

onBoth((fresh) => {
  test('an outage is logged once and so is its end, and the world is healthy throughout', async () => {
    const [url, { logger, lines }] = [await fresh(), pinoLog()];
    const { world, enter, step, untilTold } = await open({ url, world: 'north' }, { logger });
    await enter('ada');
    const mend = await breakPlayers(url);
    await step(grant('ada', 5));
    await untilTold();
    expect(world.health({ withinMs: 60_000 })).toMatchObject({
      ticking: true,
      store: 'down',
      error: expect.any(String),
    });
    expect(world.stats().store.lagMs).toBeGreaterThan(0);
    await mend();
    await expect.poll(() => world.health().store, PATIENT).toBe('up');
    expect(world.stats().store.lagMs).toBe(0);
    expect(lines).toMatchObject([
      {
        level: 'error',
        world: 'north',
        event: 'storeDown',
        err: { message: expect.stringContaining('player_progress') },
      },
      { level: 'info', event: 'storeUp', downMs: expect.any(Number) },
    ]);
  });

  test('a world says when its last run was killed, and not when it was closed', async () => {
    const [url, { logger, lines }] = [await fresh(), pinoLog()];
    const killed = `import { createWorld } from '${DIST}';
      await createWorld({ threads: 0, store: ${JSON.stringify(url)} });
      process.kill(process.pid, 'SIGKILL');`;
    spawnSync(process.execPath, ['--input-type=module', '-e', killed]);
    for (let run = 0; run < 2; run++) await (await open(url, { logger })).world.close();
    expect(lines).toMatchObject([{ event: 'storeTakenOver' }]);
  });

  test('a name that cannot be given back is logged', async () => {
    const [url, { logger, of }] = [await fresh(), pinoLog()];
    const { world } = await open(url, { logger });
    await world.flush();
    await query(url, 'alter table worlds rename to away');
    await world.close();
    await expect.poll(() => of('storeRelease'), PATIENT).toHaveLength(1);
  });

  test('a database thread that dies while idle is logged', async () => {
    const [url, { logger, of }] = [await fresh(), pinoLog()];
    const { world, enter } = await open(url, { logger });
    await world.flush();
    await [...world.internals.observers][0].client.channel.thread.worker.terminate();
    expect(of('storeReconnect')).toHaveLength(1);
    expect(await enter('ada')).toEqual([[1, 0]]);
  });
});

test.skipIf(!hasPostgres)('an idle connection that the server ends is logged', async () => {
  const [url, { logger, of }] = [await freshDatabase(), pinoLog()];
  const { enter } = await open(url, { logger });
  // One that is in use fails a call, which is an outage.
  const idle = `application_name = 'teeming' and datname = current_database() and state = 'idle'`;
  await expect
    .poll(async () => {
      await query(url, `select pg_terminate_backend(pid) from pg_stat_activity where ${idle}`);
      return of('storeReconnect')[0]?.msg;
    }, PATIENT)
    .toMatch(/terminating connection/);
  await expect.poll(() => enter('ada').catch(() => null), PATIENT).toEqual([[1, 0]]);
});

test.skipIf(!hasPostgres)("another program's lock on a row is logged", async () => {
  const [url, { logger, of }] = [await freshDatabase(), pinoLog()];
  const { world, enter, step } = await open(url, { logger });
  await enter('ada');
  await step(grant('ada', 5));
  await world.flush();
  const other = new pg.Client(url);
  await other.connect();
  await other.query('begin; select * from player_progress for update');
  await step(grant('ada', 5));
  await expect.poll(() => of('storeLocked'), PATIENT).toHaveLength(1);
  await other.end();
});

test('a closing world waits its turn to give its name back, while other worlds are being served', async () => {
  const [url, { logger, lines }] = [join(tempFolder(), 'realm.db'), pinoLog()];
  const { world } = await open(url, { logger });
  const busy = await open(join(tempFolder(), 'busy.db'));
  await busy.enter('ada');
  await world.flush();
  const other = new Sqlite(url);
  other.exec('pragma busy_timeout = 30000; begin immediate');
  const closed = world.close();
  for (let i = 0; i < 30; i++) {
    await busy.step(grant('ada', 1));
    await Promise.all([busy.world.flush(), sleep(100)]);
  }
  other.exec('commit');
  await closed;
  expect(other.prepare('select world from worlds').all()).toEqual([]);
  other.close();
  expect(lines.filter(({ event }) => event === 'storeRelease')).toEqual([]);
});

test('a write that had to wait for a lock is logged, by its own world', async () => {
  const [url, { logger, lines }] = [join(tempFolder(), 'realm.db'), pinoLog()];
  await open({ url, world: 'south' }, { logger });
  const { world } = await open({ url, world: 'north' }, { logger });
  await world.flush();
  const other = new Sqlite(url);
  other.exec('pragma busy_timeout = 30000; begin immediate');
  // Giving the name back is patient, where a running world's write would soon count as an outage.
  const closed = world.close();
  // In steps, so that a pause of this process does not use the time up before the write has met the lock.
  for (let i = 0; i < 50; i++) await sleep(20);
  other.exec('commit');
  other.close();
  await closed;
  await expect
    .poll(() => lines, PATIENT)
    .toContainEqual(expect.objectContaining({ event: 'storeLocked', world: 'north', waitedMs: expect.any(Number) }));
  expect(lines.filter((line) => line.world === 'south')).toEqual([]);
});

test('a world that loses its name during an outage says that nothing more is written', async () => {
  const [url, { logger, of }] = [join(tempFolder(), 'realm.db'), pinoLog()];
  const { world, enter, step, untilTold } = await open(url, { logger });
  await enter('ada');
  await breakPlayers(url);
  await step(grant('ada', 5));
  await untilTold();
  await query(url, `update worlds set run = 'another'`);
  await expect(world.flush()).rejects.toThrow('another process');
  await expect
    .poll(() => of('storeDown').map(({ msg }) => msg), PATIENT)
    .toEqual([expect.stringMatching(/kept and retried/), expect.stringMatching(/close this world/)]);
  expect(await untilTold()).toMatchObject({ action: expect.stringMatching(/close this world/) });
});

test.skipIf(!hasPostgres)("the store's password is in no line of the log, and in no health check", async () => {
  const [url, { logger, lines }] = [new URL(await freshDatabase()), pinoLog()];
  url.password ||= 'opensesame';
  const { world, enter, step, untilTold } = await open(url.href, { logger });
  await enter('ada');
  const mend = await breakPlayers(url.href);
  await step(grant('ada', 5));
  const told = [await untilTold(), world.health(), world.stats()];
  await mend();
  await world.flush();
  expect(lines).toMatchObject([{ event: 'storeDown', msg: expect.stringContaining(url.host) }, { event: 'storeUp' }]);
  expect(JSON.stringify([lines, told])).not.toContain(`:${url.password}@`);
});
