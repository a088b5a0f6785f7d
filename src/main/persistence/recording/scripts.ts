/** A recording names its script modules and holds their checksums. It never holds code. */
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { quote } from '../../../shared/base/text.ts';
import { toModuleUrl } from '../../content/checks/scripts.ts';
import type { RecordedScript } from './format.ts';

export function describeScripts(urls: readonly string[], recording: string): Promise<RecordedScript[]> {
  const describe = async (url: string): Promise<RecordedScript> => {
    if (!url.startsWith('file:')) return { url: url.startsWith('data:') ? 'data:' : url, path: null, sha256: null };
    const path = relative(dirname(recording), fileURLToPath(url)).replaceAll(sep, '/');
    return { url, path, sha256: await checksumOf(url) };
  };
  return Promise.all(urls.map(describe));
}

/** The modules to load. Unless the caller names them, each must be found unchanged, where it was or beside the recording. */
export async function findScripts(
  recorded: readonly RecordedScript[],
  recording: string,
  given: readonly (string | URL)[] | undefined,
): Promise<{ urls: string[]; changed: string[] }> {
  const urls = given?.map(toModuleUrl) ?? (await Promise.all(recorded.map((script) => findOne(script, recording))));
  const checksums = await Promise.all(urls.map(checksumOf));
  const changed = recorded.filter(({ sha256 }) => sha256 !== null && !checksums.includes(sha256));
  return { urls, changed: changed.map(({ path, url }) => path ?? url) };
}

async function findOne({ url, path, sha256 }: RecordedScript, recording: string): Promise<string> {
  const fix = "Name the world's modules with --script, or the scripts option";
  if (path === null) throw new Error(`its script ${quote(url)} is not a file. ${fix}`);
  let fate = 'cannot be found';
  for (const candidate of [pathToFileURL(resolve(dirname(recording), path)).href, url]) {
    const checksum = await checksumOf(candidate);
    if (checksum === null) continue;
    if (checksum === sha256) return candidate;
    fate = 'has changed since it was recorded';
  }
  throw new Error(`its script ${path} ${fate}. ${fix}`);
}

/** Line endings do not count, since a checkout may change them. */
async function checksumOf(url: string): Promise<string | null> {
  try {
    const path = fileURLToPath(url);
    if (!(await stat(path)).isFile()) return null;
    const text = await readFile(path, 'utf8');
    return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');
  } catch {
    return null;
  }
}
