import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../../../../src/index.ts';
import { readEntries } from '../../../../src/main/persistence/recording/reader.ts';
import { RecordingWriter } from '../../../../src/main/persistence/recording/writer.ts';
import { stage } from '../../../support/world.ts';
import { recordRealm, rewritten, scratch } from './support.ts';

function fileOf(bytes: Uint8Array | string, path = scratch()) {
  writeFileSync(path, bytes);
  return path;
}

test('cut anywhere, a recording replays as far as it goes, or says that it has no start', async () => {
  const bytes = readFileSync(await rewritten((await recordRealm(30)).path));
  const outcomes = [];
  for (const length of [5, 12, 20, 500, ...[900, 600, 333, 100, 1].map((lost) => bytes.length - lost)]) {
    const cut = fileOf(bytes.subarray(0, length));
    outcomes.push(await replay(cut, { threads: 0 }).catch((error: Error) => error.message));
  }
  expect(outcomes.slice(0, 4)).toEqual(Array(4).fill(expect.stringContaining('cut short before the end of its start')));
  expect(outcomes.slice(4)).toEqual(Array(5).fill(expect.objectContaining({ matches: true, ending: 'cut' })));
  expect(outcomes.at(4)).not.toMatchObject({ ticks: 30 });
  expect(outcomes.at(-1)).toMatchObject({ ticks: 30 });
});

test('a bit flipped anywhere is refused before any tick is run', async () => {
  const bytes = readFileSync((await recordRealm(5)).path);
  const path = scratch();
  for (let at = 12; at < bytes.length; at += at < 30 || at > bytes.length - 30 ? 1 : 53) {
    const flipped = Buffer.from(bytes);
    flipped[at] ^= 1 << (at % 8);
    await expect(readEntries(fileOf(flipped, path)).next()).rejects.toThrow(/is damaged: the block at byte \d+/);
  }
});

test('a file that is not a recording of a format that we know is refused with the reason', async () => {
  const { path } = await recordRealm(1);
  const newer = readFileSync(path);
  newer.writeUInt32LE(99, 8);
  await expect(replay(fileOf(newer))).rejects.toThrow('it is in format 99');
  await expect(replay(fileOf(''))).rejects.toThrow('it is empty');
  await expect(replay(fileOf('{ "seed": 1, "ticks": 20 }'))).rejects.toThrow('it is not a recording');
  await expect(replay(dirname(path))).rejects.toThrow('it is not an ordinary file');
  await expect(replay(`${path}x`)).rejects.toThrow(`cannot replay ${path}x: no such file`);
});

test('a path that cannot be written is refused, and the world goes on', async () => {
  const { world, run } = await stage();
  await expect(world.record(join(scratch(), 'run.rec'))).rejects.toThrow(/cannot write the recording .*no such file/);
  await run();
  await expect(world.close()).resolves.toBeUndefined();
});

test('it reaches the disk while inline ticks keep the event loop busy', async () => {
  const path = scratch();
  const { world } = await stage();
  await world.record(path);
  const { size } = statSync(path);
  while (statSync(path).size === size) await world.tick();
  expect((await replay(fileOf(readFileSync(path)))).ticks).toBeGreaterThan(0);
});

test('closing the world waits for a recording that is still starting or stopping', async () => {
  const [first, second] = [scratch(), scratch()];
  const { world } = await stage();
  const stopped = (await world.record(first)).stop();
  const starting = world.record(second);
  await world.close();
  for (const path of [first, second]) expect(await replay(path)).toMatchObject({ ticks: 0, ending: 'whole' });
  await Promise.all([stopped, starting]);
});

const hasPipes = existsSync('/usr/bin/mkfifo');

function pipe() {
  const path = scratch();
  execFileSync('mkfifo', [path]);
  return path;
}

test.skipIf(!hasPipes)('a write that fails ends the recording, and not the world', async () => {
  const path = pipe();
  const { world, run } = await stage();
  const [recorder, reader] = await Promise.all([world.record(path), open(path)]);
  await reader.close();
  while (!recorder.error) await run();
  await run();
  await expect(recorder.stop()).rejects.toThrow('broken pipe');
});

test.skipIf(!hasPipes)('ticks are held only while the disk is far behind', async () => {
  const path = pipe();
  const writer = new RecordingWriter(path, () => {});
  const [reader] = await Promise.all([open(path), writer.begin(Promise.resolve([]))]);
  const megabyte = randomBytes(1 << 20);
  writer.add({ type: 'snapshot' }, megabyte);
  expect(writer.hold()).toBeUndefined();
  for (let i = 0; i < 32; i++) writer.add({ type: 'snapshot' }, megabyte);
  let isHeld = true;
  const held = writer.hold()!.then(() => (isHeld = false));
  await reader.read(Buffer.alloc(1000));
  await reader.read(Buffer.alloc(1000));
  expect(isHeld).toBe(true);
  reader.createReadStream().resume();
  await held;
  await writer.close();
});
