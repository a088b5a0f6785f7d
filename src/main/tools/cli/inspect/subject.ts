/** Tells what the argument of `teeming inspect` is. */
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { findLayout } from '../../../content/packs/layout.ts';
import { ProblemList } from '../../../content/problems/problem-list.ts';
import { isRecording } from '../../../world/replay.ts';

export interface Subject {
  /** A `world` is a world file or a pack. */
  kind: 'world' | 'recording' | 'program';
  path: string;
}

const PROGRAM_ENDING = /\.[cm]?[jt]s$/i;
const PROGRAMS = ['main.js', 'run.js', 'server.js'];

/** In a folder, arguments can only be meant for its program. */
export async function subjectOf(path: string, hasArguments: boolean): Promise<Subject> {
  const names = await readdir(path).catch(() => null);
  if (!names) {
    return { kind: (await isRecording(path)) ? 'recording' : PROGRAM_ENDING.test(path) ? 'program' : 'world', path };
  }
  // A pack is only ever read, so looking at somebody's mod runs none of its code.
  const { folders, hasManifest } = await findLayout(path, new ProblemList());
  if (hasManifest || names.some((name) => name.toLowerCase() === 'server')) return { kind: 'world', path };
  const hasRules = Object.values(folders).flat().length > 0;
  const program = hasRules ? undefined : PROGRAMS.find((name) => names.includes(name));
  const hasWorldFile = names.includes('world.json');
  if (program && (hasArguments || !hasWorldFile)) return { kind: 'program', path: join(path, program) };
  return { kind: 'world', path: hasWorldFile ? join(path, 'world.json') : path };
}
