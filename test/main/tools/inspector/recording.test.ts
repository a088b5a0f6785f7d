import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Roster } from '../../../../src/main/state/roster.ts';
import { stage } from '../../../support/world.ts';
import { folderOf } from '../../content/load/support.ts';
import { openRecording, recordFault } from './recorded.ts';
import { inspected } from './support.ts';

const SOON = { timeout: 30_000, interval: 5 };
const at = (tick: number, more = {}) => ({ tick, timeline: { goal: null }, pace: { paused: true }, ...more });

test('a recording runs to its fault, steps back and forth, and shows what the live world held', async () => {
  const { path, places } = await recordFault();
  const { frame, control } = await openRecording(path);
  expect(await frame()).toMatchObject({ tick: 10, timeline: { name: 'live.rec', first: 10, last: 60 } });
  await control({ seek: 'fault' });
  await expect.poll(frame, SOON).toMatchObject(at(31));
  expect((await frame()).lines.find(({ topic }) => topic === 'faults')!.text).toMatch(
    /^brittle\.onMessage failed for #1: .*cracked.*brittle\.js:6/,
  );

  for (let i = 0; i < 3; i++) await control({ seek: 'back' });
  await expect.poll(frame, SOON).toMatchObject(at(28));
  const { selected, lines, samples } = await frame({ selected: 5 });
  expect([selected!.at, lines, samples.length]).toEqual([places.get(28), [], 18]);
  await control({ step: true });
  await expect.poll(frame, SOON).toMatchObject(at(29, { notices: [] }));

  await control({ seek: 1000 });
  const title = 'The recording ends after tick 60, and the replay matches it';
  await expect.poll(frame, SOON).toMatchObject(at(60, { notices: [{ title }] }));
  await control({ seek: 55 });
  await expect.poll(frame, SOON).toMatchObject(at(55, { notices: [] }));
  await control({ paused: false, speed: 16 });
  await expect.poll(frame, SOON).toMatchObject(at(60));
  expect((await frame({ selected: 5 })).selected!.at).toEqual(places.get(60));
});

test('a replay that differs stops at that tick, and says so', async () => {
  const { path } = await recordFault();
  const api = new URL('../../../../dist/script.js', import.meta.url).href;
  const code = `import { defineScript } from '${api}'; export const brittle = defineScript({ onMessage() {} });`;
  const mended = join(folderOf({ 'mended.mjs': code }), 'mended.mjs');
  const { frame, control } = await openRecording(path, [mended]);
  await control({ seek: 50 });
  const notice = { level: 'error', title: expect.stringContaining('Tick 31 differs') };
  await expect.poll(frame, SOON).toMatchObject(at(31, { notices: [notice] }));
});

test('a world that failed is shown as it was before the tick that ends it', async () => {
  vi.spyOn(console, 'warn').mockReturnValue();
  const { world, run, step } = await stage();
  const path = join(folderOf({}), 'crash.rec');
  await world.record(path);
  await run(5);
  vi.spyOn(Roster.prototype, 'join').mockImplementation(() => {
    throw new Error('a bug');
  });
  await expect(step({ type: 'join', player: 'ada', at: [0, 64, 0] })).rejects.toThrow('a bug');
  await world.close();

  const { frame, control } = await openRecording(path);
  await control({ seek: 'fault' });
  const notices = [{ title: 'The world fails in tick 6', lines: ['a bug'] }];
  await expect.poll(frame, SOON).toMatchObject(at(5, { notices }));
  await control({ step: true });
  await control({ paused: false });
  expect(await frame()).toMatchObject(at(5, { notices }));
});

test('a live world cannot go to another tick', async () => {
  await expect((await inspected()).control({ seek: 3 })).rejects.toThrow('400 Only a recording');
});
