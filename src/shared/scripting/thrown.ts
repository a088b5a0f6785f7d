/** What users' code has thrown, in words that are the same on any thread. */
import { stringifyWithin } from '../base/json.ts';

const OWN_FOLDER = new URL('../..', import.meta.url).pathname;
const OWN_FOLDERS = [OWN_FOLDER, decodeURI(OWN_FOLDER)];
/** Where users' code is called from. What lies below that on the stack depends on the thread. */
const CALLERS = ['workers/scripts/hooks.', 'shared/spawning/conditions.', 'main/'];
/** V8's default, which workers keep even if the host has raised its own. */
const MAX_FRAMES = 10;
const MAX_MESSAGE_LENGTH = 10_000;

function isIn(frame: string, part = ''): boolean {
  const path = frame.replaceAll('\\', '/');
  // Without the first slash, which a Windows path lacks.
  return OWN_FOLDERS.some((folder) => path.includes(folder.slice(1) + part));
}

function usersFrames({ stack, message }: Error): string[] {
  // Where the stack ran out depends on its size, and each thread has its own.
  if (message === 'Maximum call stack size exceeded') return [];
  const frames = (stack ?? '').split('\n').filter((line) => /^\s+at /.test(line));
  const end = frames.findIndex((frame) => CALLERS.some((caller) => isIn(frame, caller)));
  return frames
    .slice(0, end < 0 ? MAX_FRAMES : Math.min(end, MAX_FRAMES))
    .filter((frame) => !isIn(frame) && !/\(<anonymous>\)|[ (]node:|at async /.test(frame))
    .map((frame) => frame.trim());
}

/** For the answer of a function that must not be async. It is reported as a fault, and must not end the process too. */
export function ignoreRejection(answer: unknown): void {
  if (answer instanceof Promise) answer.catch(() => {});
}

/** What was thrown, with the stack cut down to the user's own frames, which are the same on any thread. */
export function describeThrow(thrown: unknown): { message: string; stack: string[] } {
  try {
    const isError = thrown instanceof Error;
    const shown: unknown = isError
      ? thrown.message
      : typeof thrown === 'object'
        ? stringifyWithin(thrown, MAX_MESSAGE_LENGTH)
        : thrown;
    return { message: String(shown).slice(0, MAX_MESSAGE_LENGTH), stack: isError ? usersFrames(thrown) : [] };
  } catch {
    return { message: 'a value that cannot be shown as text', stack: [] };
  }
}
