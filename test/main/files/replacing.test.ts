import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createWorld, replay } from '../../../src/index.ts';
import { pinoLog } from '../../support/log.ts';
import { stage } from '../../support/world.ts';
import { folderOf } from '../content/load/support.ts';
import { rewritten } from '../persistence/recording/support.ts';
import { MEADOW } from '../tools/cli/support.ts';

/** Stands in for a virus scanner on Windows. The library takes `fs.rename` when it is imported. */
const scanner = await vi.hoisted(async () => {
  const { default: fs } = await import('node:fs');
  const state = { holds: () => false };
  const { rename } = fs;
  const held = Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
  fs.rename = ((from, to, done) => (state.holds() ? done(held) : rename(from, to, done))) as typeof rename;
  return state;
});

const DIST = join(import.meta.dirname, '../../../dist');
const isPosix = process.platform !== 'win32';

function folder(files = {}) {
  const root = folderOf(files);
  return { file: (name: string) => join(root, name), list: () => readdirSync(root).sort() };
}

test.runIf(isPosix)('a snapshot and a recording keep the mode of the old file, and a link to it', async () => {
  const { file } = folder({ snap: 'old', rec: 'old' });
  const { world } = await stage();
  chmodSync(file('snap'), 0o600);
  chmodSync(file('rec'), 0o660);
  symlinkSync('snap', file('link'));
  await world.save(file('link'));
  await (await world.record(file('rec'))).stop();
  expect(['snap', 'rec'].map((name) => statSync(file(name)).mode & 0o777)).toEqual([0o600, 0o660]);
  expect(lstatSync(file('link')).isSymbolicLink()).toBe(true);
  expect((await stage({ restore: file('snap') })).world.hash()).toBe(world.hash());
});

test("a save removes what killed saves left, and nobody else's files", async () => {
  const others = [
    'mine.0123abcd.partial',
    `snap.teeming-${process.ppid}-0123abcd.partial`,
    'young.teeming-1-0123abcd.partial',
  ];
  const stale = 'monday.teeming-1-0123abcd.partial';
  const { file, list } = folder(
    Object.fromEntries([...others, stale, 'snap.0123abcd.partial'].map((name) => [name, ''])),
  );
  for (const name of [stale, others[0]]) utimesSync(file(name), 0, 0);
  const killed = `
    import fs from 'node:fs';
    fs.rename = () => process.kill(process.pid, 'SIGKILL');
    const { writeAtomically } = await import(process.argv[1]);
    await writeAtomically(process.argv[2], [Buffer.from('new')], () => {});`;
  const module = new URL('../../../dist/main/files/atomic-file.js', import.meta.url).href;
  spawnSync(process.execPath, ['--input-type=module', '-e', killed, module, file('snap')]);
  expect(list().filter((name) => name.startsWith('snap.teeming'))).toHaveLength(2);
  const { logger, of } = pinoLog();
  await (await stage({ logger })).world.save(file('snap'));
  expect(list()).toEqual([...others, 'snap'].sort());
  expect(of('file')).toMatchObject([{ msg: expect.stringMatching(/^Removing .*snap.teeming-/) }]);
});

test('a rename that meets EPERM is tried again, and the new snapshot is kept if it never works', async () => {
  const { file, list } = folder({ snap: 'old' });
  const { logger, lines } = pinoLog();
  const { world } = await stage({ logger });
  onTestFinished(() => void vi.useRealTimers());
  scanner.holds = () => Boolean(vi.setSystemTime(Date.now() + 2000));
  await expect(world.save(file('snap'))).rejects.toThrow(/EPERM; the new file is kept as .*snap.teeming-new/);
  expect(readFileSync(file('snap'), 'utf8')).toBe('old');
  expect((await stage({ restore: file('snap.teeming-new') })).world.hash()).toBe(world.hash());
  let refusals = 3;
  scanner.holds = () => refusals-- > 0;
  await world.save(file('snap'));
  expect(list()).toEqual(['snap']);
  expect(lines).toMatchObject([{ event: 'file', msg: expect.stringContaining('after a wait (EPERM)') }]);
  expect((await stage({ restore: file('snap') })).world.hash()).toBe(world.hash());
});

test('a recording that was cut short, or ends in a failed tick, is kept beside the new one', async () => {
  const { file, list } = folder();
  const { world, run } = await stage();
  const record = async () => {
    const recorder = await world.record(file('run.rec'));
    await run(2);
    await recorder.stop();
    return readFileSync(file('run.rec'));
  };
  await record();
  const whole = await record();
  expect(list()).toEqual(['run.rec']);
  const failed = await rewritten(file('run.rec'), (header) => header.type === 'end' && (header.failed = true));
  const endless = await rewritten(
    file('run.rec'),
    (header) => header.type === 'end' && (header.type = 'state' as never),
  );
  for (const [i, bytes] of [whole.subarray(0, -1), readFileSync(failed), readFileSync(endless)].entries()) {
    writeFileSync(file('run.rec'), bytes);
    await record();
    expect(readFileSync(file(`run.cut-${i + 1}.rec`))).toEqual(bytes);
  }
  expect(list()).toHaveLength(4);
  expect(await replay(file('run.rec'), { threads: 0 })).toMatchObject({ ending: 'whole', ticks: 2 });
});

test('a recording logs a rename that had to wait, and where it has kept one that was cut short', async () => {
  const { file } = folder();
  const { logger, of } = pinoLog();
  const { world } = await stage({ logger });
  await (await world.record(file('run.rec'))).stop();
  writeFileSync(file('run.rec'), readFileSync(file('run.rec')).subarray(0, -1));
  let refusals = 2;
  scanner.holds = () => refusals-- > 0;
  await (await world.record(file('run.rec'))).stop();
  expect(of('file').map(({ msg }) => msg)).toEqual([
    expect.stringContaining('after a wait (EPERM)'),
    expect.stringMatching(/kept as .*run.cut-1.rec/),
  ]);
});

test('a baked mesh logs a rename that had to wait', async () => {
  const { file } = folder();
  const { logger, lines } = pinoLog();
  let refusals = 2;
  scanner.holds = () => refusals-- > 0;
  const mesh = { positions: [0, 0, 0, 0, 0, 20, 20, 0, 0], indices: [0, 1, 2], baked: file('baked') };
  await (await createWorld({ name: 'keep', threads: 0, logger, terrain: { mesh } })).close();
  expect(lines).toMatchObject([{ world: 'keep', event: 'file', msg: expect.stringContaining('after a wait') }]);
});

/** Runs the command where no file may grow past some 512-byte blocks. */
function runOnFullDisk(blocks: number, flag: string, ...more: string[]) {
  const world = {
    terrain: MEADOW,
    templates: { Ox: {} },
    spawnPoints: [{ name: 'pen', template: 'Ox', at: [0, 64, 0] }],
  };
  const inputs = Array.from({ length: 2000 }, (_, i) => ({ tick: i + 1, type: 'leave', player: `nobody ${i}` }));
  const { file, list } = folder({ 'world.json': { ...world, inputs }, out: 'old' });
  const command = [
    process.execPath,
    join(DIST, 'main/tools/cli/bin.js'),
    'run',
    file('world.json'),
    '--threads',
    '0',
    flag,
    file('out'),
  ];
  const args = ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command, ...more];
  const { status, stderr } = spawnSync('sh', args, { encoding: 'utf8', cwd: file('.') });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/too large|EFBIG/) });
  return { file, list };
}

test.runIf(isPosix).each(['--save', '--record', '--events'])('%s on a full disk leaves the old file', (flag) => {
  const { file, list } = runOnFullDisk(1, flag);
  expect([list(), readFileSync(file('out'), 'utf8')]).toEqual([['out', 'world.json'], 'old']);
});

test.runIf(isPosix)('a recording that fails later leaves both files', async () => {
  const { file } = runOnFullDisk(24, '--record');
  expect(readFileSync(file('out.teeming-old'), 'utf8')).toBe('old');
  expect(await replay(file('out'), { threads: 0 })).toMatchObject({ matches: true, ending: 'cut' });
});

test.runIf(isPosix)('a run whose events cannot be written still saves', async () => {
  const { file } = runOnFullDisk(24, '--events', '--save', 'snap');
  expect((await stage({ restore: file('snap') })).world.stats().ticks).toBeGreaterThan(10);
});
