import { readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';

const MAX_LINKS = 40;
const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';

/** Fixes a path against a later change of folder. Unlike `resolve`, it leaves `link/..` for the system to follow. */
export function anchored(path: string): string {
  if (process.platform === 'win32') return resolve(path);
  return isAbsolute(path) ? path : `${process.cwd()}${sep}${path}`;
}

/** Where a write to the path would land. It follows links, even to a file that does not exist yet. */
export async function realTarget(given: string): Promise<string> {
  let path = given;
  for (let links = 0; links < MAX_LINKS; links++) {
    const real = await realpath(path).catch(() => null);
    if (real !== null) return real;
    const folder = await realpath(dirname(path)).catch(() => null);
    if (folder === null) break;
    const target = await readlink(path).catch(() => null);
    if (target === null) return join(folder, basename(path));
    path = isAbsolute(target) ? target : `${folder}${sep}${target}`;
  }
  return path;
}

/** The same for every name of one file, whether or not it exists yet. Null for a device, which any number may share. */
export async function identityOf(path: string): Promise<string | null> {
  const stats = await stat(path, { bigint: true }).catch(() => null);
  if (stats) return stats.isCharacterDevice() ? null : `${stats.dev} ${stats.ino}`;
  const target = await realTarget(path);
  return IGNORES_CASE ? target.toLowerCase() : target;
}

export async function isSameFile(a: string, b: string): Promise<boolean> {
  // By name too, since a save may put a new file there between the two looks.
  const [first, second, firstName, secondName] = await Promise.all([
    identityOf(a),
    identityOf(b),
    realTarget(a),
    realTarget(b),
  ]);
  return first !== null && (first === second || firstName === secondName);
}
