import { existsSync, linkSync, readFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../../../src/index.ts';
import { stage } from '../../support/world.ts';
import { folderOf, habitat, SPAWN, templates } from '../content/load/support.ts';
import { MEADOW, teeming } from '../tools/cli/support.ts';

const RULE = `pack/${SPAWN}/World/Bog.json`;

function folder() {
  const world = { terrain: MEADOW, templates, assets: 'pack', scripts: ['./code.mjs'] };
  const root = folderOf({ [RULE]: habitat, 'code.mjs': 'export const a = { onUpdate() {} };', 'world.json': world });
  return (name: string) => join(root, name);
}

test('no spelling of the database or its companions is written over', async () => {
  const file = folder();
  symlinkSync('real.db', file('link.db'));
  const { world, step } = await stage({ store: file('link.db') });
  const other = await stage();
  await step({ type: 'join', player: 'ada', at: [0, 64, 0], level: 4 });
  await world.flush();
  linkSync(file('real.db'), file('hard'));
  symlinkSync('real.db-journal', file('dangling'));
  symlinkSync(file(`pack/Server`), file('deep'));
  const names = ['link.db', 'real.db', 'real.db-wal', 'real.db-shm', 'real.db-journal', 'hard', 'dangling'];
  for (const path of [...names.map(file), relative('.', file('real.db')), `${file('deep')}/../../real.db`]) {
    for (const each of [world, other.world]) {
      await expect(each.save(path)).rejects.toThrow('would overwrite the database');
      await expect(each.record(path)).rejects.toThrow('would overwrite the database');
    }
  }
  await world.close();
  await expect(world.save(file('real.db'))).rejects.toThrow('would overwrite the database');
  const again = await stage({ store: file('real.db') });
  again.world.send({ type: 'join', player: 'ada', at: [0, 64, 0] });
  await again.world.flush();
  await again.run();
  expect(again.world.player('ada')).toMatchObject({ level: 4 });
});

test('nor are scripts, rules, snapshots or a recording under way', async () => {
  const file = folder();
  await (await stage()).world.save(file('loaded'));
  const options = { templates, assets: file('pack'), scripts: [file('code.mjs')], restore: file('loaded') };
  const { world, run } = await stage(options);
  linkSync(file(RULE), file('hard'));
  const recorder = await world.record(file('rec'));
  await world.save(file('saved'));
  for (const [name, what] of [
    ['code.mjs', 'a script'],
    [RULE, 'a file of a pack'],
    ['hard', 'a file of a pack'],
    ['rec', 'a recording under way'],
  ]) {
    await expect(world.save(file(name))).rejects.toThrow(`would overwrite ${what}`);
    await expect(world.record(file(name))).rejects.toThrow(`would overwrite ${what}`);
  }
  for (const name of ['loaded', 'saved']) {
    await expect(world.record(file(name))).rejects.toThrow("would overwrite the world's snapshot");
    await world.save(file(name));
  }
  await run(2);
  // One that is stopping is waited for.
  const [, next] = await Promise.all([recorder.stop(), world.record(file('rec'))]);
  await run(3);
  await next.stop();
  expect(await replay(file('rec'), { threads: 0 })).toMatchObject({ matches: true, ticks: 3, ending: 'whole' });
  expect(existsSync(file('rec.cut-1'))).toBe(false);
});

test.each([
  ['--events', 'x.db-wal', 'the database'],
  ['--record', 'dangling', 'the database'],
  ['--save', 'code.mjs', 'a script'],
  ['--events', RULE, 'a file of a pack'],
])('teeming run refuses %s %s', async (flag, name, what) => {
  const file = folder();
  symlinkSync('x.db-shm', file('dangling'));
  const read = () => existsSync(file(name)) && readFileSync(file(name), 'utf8');
  const before = read();
  const result = await teeming('run', file('world.json'), '--db', file('x.db'), flag, file(name));
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(`${flag} would overwrite ${what}`) });
  expect(read()).toBe(before);
});
