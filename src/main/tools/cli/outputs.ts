/** Refuses a file that a command could not or must not write, before the work that it would hold is done. */
import { access, constants } from 'node:fs/promises';
import { dirname } from 'node:path';
import { reasonOf } from '../../../shared/base/text.ts';
import type { LoadedContent } from '../../content/load/load.ts';
import { isWrittenInPlace } from '../../files/growing-file.ts';
import { identityOf, realTarget } from '../../files/identity.ts';
import { statIfThere } from '../../files/replace.ts';
import { contentAt } from '../../files/world-files.ts';
import { UsageError } from './arguments.ts';

/** Paths by what messages call them. */
type Files<Paths = string> = Record<string, Paths | undefined>;

export async function checkOutputs(
  outputs: Files,
  inputs: Files<string | string[]>,
  content?: LoadedContent,
): Promise<void> {
  const uses = new Map<string | null, string>();
  for (const [name, paths = []] of Object.entries(inputs)) {
    for (const path of [paths].flat()) uses.set(await identityOf(path), name);
  }
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined || (flag === '--events' && path === '-')) continue;
    if (path === '-') throw new UsageError(`${flag} needs a file, and cannot write to stdout`);
    const identity = await identityOf(path);
    const other = identity && (uses.get(identity) ?? (content && (await contentAt(path, content))));
    // Going on from a snapshot and then replacing it is the usual thing.
    if (other && !(flag === '--save' && other === 'the file of --load')) {
      throw new UsageError(`${flag} would overwrite ${other}; give it another file`);
    }
    await checkWritable(path, flag === '--save').catch((cause: unknown) => {
      throw new Error(`${flag}: cannot write ${path}: ${reasonOf(cause)}`, { cause });
    });
    uses.set(identity, `the file of ${flag}`);
  }
}

async function checkWritable(path: string, isSnapshot: boolean): Promise<void> {
  const stats = await statIfThere(path);
  if (stats?.isDirectory() || /[\\/]$/.test(path)) throw new Error('it is a folder');
  if (stats && isSnapshot && !stats.isFile()) throw new Error('it is not an ordinary file');
  if (stats && !isSnapshot) await access(path, constants.W_OK);
  if (isSnapshot || !isWrittenInPlace(path, stats)) await access(dirname(await realTarget(path)), constants.W_OK);
}
