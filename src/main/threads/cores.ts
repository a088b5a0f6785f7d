/** How many cores the process may keep busy. Node 20 counts the machine's, even in a container with a CPU quota. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

export function usableCores(): number {
  const quotas = read('/proc/self/cgroup').split('\n').flatMap(quotasOf);
  // Rounded down, as newer versions of Node do: a thread over the quota stalls all the others.
  return Math.max(1, Math.floor(Math.min(availableParallelism(), ...quotas)));
}

/** In cores, for a line's cgroup and each above it. A container may see its own cgroup as the top one. */
function quotasOf(line: string): number[] {
  const [, controllers, path] = /^\d+:(.*?):(\/.*)$/.exec(line) ?? [];
  const isVersion2 = controllers === '';
  if (!isVersion2 && !controllers?.split(',').includes('cpu')) return [];
  const names = path.split('/');
  return names.flatMap((_, depth) => {
    const folder = names.slice(0, depth + 1).join('/');
    const [quota, period] = isVersion2
      ? read(`/sys/fs/cgroup${folder}/cpu.max`).split(' ')
      : ['quota', 'period'].map((name) => read(`/sys/fs/cgroup/cpu${folder}/cpu.cfs_${name}_us`));
    const cores = Number(quota) / Number(period);
    // No quota is written as `max`, or as -1.
    return cores > 0 ? [cores] : [];
  });
}

/** Nothing, for a file that this system lacks or hides. */
function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
