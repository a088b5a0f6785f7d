import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createPool } from '../../../src/index.ts';
import { usableCores } from '../../../src/main/threads/cores.ts';
import { stage } from '../../support/world.ts';
import { moduleOf } from '../../workers/scripts/support.ts';

/** A machine of 12 cores, on which this process is in `cgroup`, and /sys/fs/cgroup holds `files`. */
function machine(cgroup: string | undefined, files: Record<string, string>) {
  const { readFileSync } = fs;
  vi.spyOn(os, 'availableParallelism').mockReturnValue(12);
  vi.spyOn(fs, 'readFileSync').mockImplementation((path, options) => {
    if (!String(path).includes('/cgroup')) return readFileSync(path, options);
    const text = path === '/proc/self/cgroup' ? cgroup : files[String(path).replace('/sys/fs/cgroup/', '')];
    if (text === undefined) throw new Error('ENOENT');
    return `${text}\n`;
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
}

const version1 = (quota) => ({ 'cpu/cpu.cfs_quota_us': quota, 'cpu/cpu.cfs_period_us': '100000' });

test.each([
  ['no cgroups', undefined, {}, 12],
  ['no quota', '0::/', { 'cpu.max': 'max 100000' }, 12],
  ['a container of 2.5 cores', '0::/', { 'cpu.max': '250000 100000' }, 2],
  ['half a core', '0::/', { 'cpu.max': '50000 100000' }, 1],
  ['a quota above the machine', '0::/', { 'cpu.max': '6400000 100000' }, 12],
  ['a tighter parent', '0::/pod/a:b', { 'pod/cpu.max': '150000 50000', 'pod/a:b/cpu.max': '800000 100000' }, 3],
  ['cgroups version 1', '5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/', version1('400000'), 4],
  ['version 1 with no quota', '4:cpu,cpuacct:/', version1('-1'), 12],
])('with %s', (_, cgroup, files, cores) => {
  machine(cgroup, files);
  expect(usableCores()).toBe(cores);
});

test("'auto' keeps to the quota, in a world and in a pool", async () => {
  machine('0::/', { 'cpu.max': '100000 100000' });
  const { world } = await stage({ threads: 'auto', scripts: [moduleOf('export const imp = { onSpawn() {} };')] });
  const pool = createPool();
  onTestFinished(() => pool.close());
  expect([world.stats().threads, pool.threads]).toEqual([1, 1]);
});
