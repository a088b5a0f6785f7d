import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ContentError, createWorld } from '../../../../src/index.ts';
import { decode, encode } from '../../../../src/main/files/snapshot-container.ts';
import { stage } from '../../../support/world.ts';

const options = {
  templates: { Wolf: {} },
  spawnPoints: [{ name: 'den', template: 'Wolf', at: [0, 64, 0] as never, count: 5, radius: 6 }],
};

function folder() {
  const path = mkdtempSync(join(tmpdir(), 'teeming é '));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

test('a save during a tick waits for its end; the last call wins, and close waits for the file', async () => {
  const path = join(folder(), 'realm.snapshot');
  const { world } = await stage({ ...options, threads: 2 });
  void world.save(path);
  const ticking = world.tick();
  void world.save(path);
  await ticking;
  await world.close();
  expect(readdirSync(join(path, '..'))).toEqual(['realm.snapshot']);
  expect((await stage({ ...options, restore: path })).world.hash()).toBe(world.hash());
});

test('a save that fails says why, leaves nothing behind, and does not stop the world', async () => {
  const root = folder();
  mkdirSync(join(root, 'taken'));
  const { world, run } = await stage(options);
  await expect(world.save(join(root, 'taken'))).rejects.toThrow(/taken: the snapshot could not be written/);
  await expect(world.save(join(root, 'no', 'such'))).rejects.toThrow(/ENOENT/);
  await expect(world.save(5 as never)).rejects.toThrow(/path/);
  expect(readdirSync(root)).toEqual(['taken']);
  expect(await run()).toHaveLength(5);
});

test('a cut, damaged, foreign or newer file is refused with the reason, and left alone', async () => {
  const { world, run } = await stage(options);
  await run(3);
  const whole = Buffer.from(await world.save());
  const changed = (at: number, value: number) => Buffer.from(whole).fill(value, at, at + 1);
  const path = join(folder(), 'realm.snapshot');
  const cases = [
    [whole.subarray(0, 0), /is empty/],
    [whole.subarray(0, 5), /cut short/],
    [whole.subarray(0, -1), /cut short: it has \d+ of \d+ bytes/],
    [Buffer.concat([whole, Buffer.of(0)]), /damaged/],
    [changed(500, whole[500] ^ 1), /checksum/],
    [changed(8, 3), /format 3, and this release reads only up to 2/],
    [Buffer.from('{ "seed": 1 }'), /not a Teeming snapshot/],
  ] as const;
  for (const [bytes, reason] of cases) {
    writeFileSync(path, bytes);
    const error = await createWorld({ restore: path }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ContentError);
    expect(error.message).toMatch(reason);
    expect(error.errors[0].file).toBe(path);
    expect(readFileSync(path)).toEqual(bytes);
  }
  for (let at = 0; at < whole.length; at += at < 60 ? 1 : 97)
    expect(() => decode(changed(at, whole[at] ^ 1))).toThrow(/^is /);
  await expect(createWorld({ restore: `${path}.gone` })).rejects.toThrow(/does not exist/);
});

test('records saved in another layout are read by the names of their fields', async () => {
  const { world, run } = await stage(options);
  await run(200);
  const read = decode(await world.save());
  const names = ['head', 'furnished', 'records', 'creatures', 'roster', 'markers', 'beacons', 'suppressors'];
  const parts = [...names, 'sources', 'queue', 'chunks'].flatMap((name) => [...read<any>(name)]);
  // Every record starts eight bytes later.
  for (const field of parts.find(({ name }) => name === 'records')!.data.fields)
    field.index += 64 / field.type.slice(1);
  const { records } = parts.find(({ name }) => name === 'creatures')!.columns;
  records.copyWithin(2, 0);
  const restored = await stage({ ...options, restore: Buffer.concat(await encode(parts)) });
  expect(restored.world.hash()).toBe(world.hash());
});
