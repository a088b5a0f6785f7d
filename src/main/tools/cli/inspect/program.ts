/** `teeming inspect` for a program: it runs in this process, and each world that it makes gets an inspector. */
import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, printable, reasonOf } from '../../../../shared/base/text.ts';
import type { Inspector, World } from '../../../world/api.ts';
import { openedWorlds } from '../../../world/open.ts';
import { noticeOf } from '../../inspector/notices.ts';
import type { InspectorSettings } from '../../inspector/options.ts';
import { Session } from '../../inspector/session.ts';
import { SIGNALS } from '../signals.ts';
import { say } from '../terminal.ts';
import { serve } from './serve.ts';

const MAX_WORLDS = 16;

interface Served {
  world: World;
  inspector: Promise<Inspector | void>;
}

const isClosed = (world: World): boolean => world.health().state === 'closed';

/** It returns once the program's module has run. Its servers and the inspectors then keep the process alive. */
export async function inspectProgram(path: string, args: string[], settings: InspectorSettings): Promise<void> {
  await access(path).catch((cause: unknown) => {
    throw new Error(`cannot run ${path}: ${reasonOf(cause)}`, { cause });
  });
  const served = new Set<Served>();
  const close = async (each: Served): Promise<void> => {
    served.delete(each);
    await (await each.inspector)?.close();
  };
  const closeAll = (): Promise<unknown> => Promise.all([...served].map(close));

  function inspect(world: World): void {
    // A world that has closed can be looked at until the next one opens.
    const freed = Promise.all([...served].filter((each) => isClosed(each.world)).map(close));
    if (served.size === MAX_WORLDS) return say(`Another world opened; only ${MAX_WORLDS} are inspected at once.`);
    const session = new Session(world, { paused: settings.paused, keepsTime: true });
    session.notices = () => (isClosed(world) ? [noticeOf('warning', 'The program has closed this world')] : []);
    const port = served.size === 0 ? settings.port : 0;
    const name = printable(`the world "${world.logger.world}" of ${path}`);
    const inspector = freed
      .then(() => serve(session, { ...settings, port }, name))
      .catch((error: unknown) => say(printable(`error: ${messageOf(error)}`)));
    served.add({ world, inspector });
  }

  openedWorlds.subscribe((world) => inspect(world as World));
  for (const signal of SIGNALS) {
    // A program that handles the signal ends in its own way, and a paused world would keep it waiting.
    process.prependOnceListener(signal, () => (process.listenerCount(signal) === 0 ? process.exit() : void closeAll()));
  }
  say(`Running ${printable(path)}. Each world that it makes gets an inspector.`);
  process.argv = [process.argv[0], resolve(path), ...args];
  try {
    await import(pathToFileURL(path).href);
  } catch (error) {
    await closeAll();
    throw error;
  }
}
