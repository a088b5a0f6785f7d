import { printable } from '../../../../shared/base/text.ts';
import type { InspectorOptions } from '../../../world/api.ts';
import { checkOptions, type InspectorSettings } from '../../inspector/options.ts';
import { RecordingSession } from '../../inspector/recording.ts';
import { UsageError } from '../arguments.ts';
import { EXAMPLE } from '../scenario.ts';
import { aborted, interruptible } from '../signals.ts';
import { inspectProgram } from './program.ts';
import { inspectScenario, type ScenarioFlags } from './scenario.ts';
import { serve } from './serve.ts';
import { type Subject, subjectOf } from './subject.ts';

export interface InspectFlags extends ScenarioFlags, InspectorOptions {
  script?: string[];
}

const SERVER_FLAGS = ['port', 'host', 'token', 'paused'];
const TAKES: Record<Subject['kind'], (flag: string) => boolean> = {
  world: (flag) => flag !== 'script',
  recording: (flag) => [...SERVER_FLAGS, 'threads', 'regionSize', 'script'].includes(flag),
  program: (flag) => SERVER_FLAGS.includes(flag),
};

/** `teeming inspect`: runs a world at the pace that its page sets, until interrupted. Gives the exit status. */
export async function inspectCommand(given: string | undefined, args: string[], flags: InspectFlags): Promise<number> {
  const settings = settingsOf(flags);
  const { kind, path } = await subjectOf(given ?? EXAMPLE, args.length > 0);
  const stray = Object.keys(flags).find((flag) => !TAKES[kind](flag));
  if (stray) throw new UsageError(`--${stray.replace('Size', '-size')} does not apply to a ${kind}`);
  if (args.length > 0 && kind !== 'program') throw new UsageError('too many arguments: only a program takes its own');
  const name = given === undefined ? 'the bundled example' : printable(path);
  if (kind === 'program') await inspectProgram(path, args, settings);
  else if (kind === 'world') await inspectScenario(path, name, flags, settings);
  else await inspectRecording(path, name, flags, settings);
  return 0;
}

/** Before the world is loaded, which may take a while. */
function settingsOf({ port, host, token, paused }: InspectFlags): InspectorSettings {
  try {
    return checkOptions({ port, host, token, paused });
  } catch (error) {
    throw new UsageError((error as Error).message.replaceAll('options.', '--'));
  }
}

async function inspectRecording(
  path: string,
  name: string,
  { threads, regionSize, script }: InspectFlags,
  settings: InspectorSettings,
): Promise<void> {
  const session = await RecordingSession.open(path, { threads, regionSize, scripts: script });
  try {
    await interruptible(async (stop) => {
      const inspector = await serve(session, settings, name);
      await aborted(stop);
      await inspector.close();
    });
  } finally {
    await session.close();
  }
}
