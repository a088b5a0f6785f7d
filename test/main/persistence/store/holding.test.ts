import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { DIST, grant, keepThreadRunning, onBoth, open, query, storedPlayers } from './support.ts';

const program = (url, rest = '') => [
  '--input-type=module',
  '-e',
  `const { createWorld } = await import(${JSON.stringify(DIST)});
   const world = await createWorld({ threads: 0, store: ${JSON.stringify(url)} }); ${rest}`,
];

keepThreadRunning();

onBoth((fresh) => {
  test('a name has one live holder, in this process or another, even while its main thread is busy', async () => {
    const url = await fresh();
    const tries = await Promise.allSettled([open(url), open(url), open({ url, world: 'other' })]);
    expect(tries.flatMap((each) => (each.status === 'rejected' ? [each.reason.message] : []))).toEqual([
      expect.stringContaining('the world "default" is open already'),
    ]);
    expect(spawnSync(process.execPath, program(url), { encoding: 'utf8' }).stderr).toContain('is open already');
    for (const each of tries) if (each.status === 'fulfilled') await each.value.world.close();
    expect(await query(url, 'select world from worlds')).toEqual([]);
    await open(url);
  });

  test('a killed process gives up its name, and has written its XP without being asked', async () => {
    const url = await fresh();
    const earn = `world.send({ type: 'join', player: 'ada', at: [0, 64, 0], level: 2, experience: 7 });
      world.start(() => world.stats().store.writes > 0 && process.kill(process.pid, 'SIGKILL'));`;
    const child = spawn(process.execPath, program(url, earn));
    onTestFinished(() => void child.kill('SIGKILL'));
    expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
    expect(await (await open(url)).enter('ada')).toEqual([[2, 7]]);
  });

  test('a silent holder on another machine loses its names, and can write no more', async () => {
    const url = await fresh();
    const old = await open(url);
    await open({ url, world: 'second' });
    await old.enter('ada');
    await query(url, `update worlds set holder = 'silent', machine = 'elsewhere'`);
    await open(url);
    expect(await query(url, `select holder from worlds where world = 'second'`)).toEqual([{ holder: null }]);
    await old.step(grant('ada', 5));
    await expect(old.world.flush()).rejects.toThrow(/has given the world "default" to another process/);
    expect(await old.untilTold()).toMatchObject({ action: expect.stringContaining('close this world') });
    expect(await storedPlayers(url)).toEqual(new Map());
  });
});
