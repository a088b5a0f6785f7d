import { counted, printable } from '../../../shared/base/text.ts';
import { colorsFor } from '../../content/problems/print.ts';
import type { ReplayResult } from '../../world/api.ts';
import { Pacer } from '../../world/pacer.ts';
import { replay } from '../../world/replay.ts';
import { EventFile } from './event-file.ts';
import { checkOutputs } from './outputs.ts';
import { Progress } from './progress.ts';
import type { Overrides } from './scenario.ts';
import { interruptible } from './signals.ts';

export interface ReplayFlags extends Pick<Overrides, 'threads' | 'regionSize'> {
  script?: string[];
  events?: string;
  json?: boolean;
}

/** `teeming replay`: gives the exit status. */
export async function replayCommand(path: string, flags: ReplayFlags): Promise<number> {
  await checkOutputs({ '--events': flags.events }, { 'the recording': path, 'a script': flags.script });
  const result = await interruptible((signal) => follow(path, flags, signal));
  const out = flags.events === '-' ? process.stderr : process.stdout;
  out.write(`${flags.json ? printable(JSON.stringify(result)) : describe(result, out).join('\n')}\n`);
  return result.matches ? 0 : 1;
}

async function follow(path: string, flags: ReplayFlags, interrupt: AbortSignal): Promise<ReplayResult> {
  const progress = new Progress(Infinity, flags.events);
  const stop = new AbortController();
  const pacer = new Pacer();
  let file: Promise<EventFile> | undefined;
  // Not before it is needed, so that a recording that is refused leaves an earlier file as it was.
  const events = (): typeof file => (flags.events === undefined ? undefined : (file ??= EventFile.open(flags.events)));
  try {
    const result = await replay(path, {
      threads: flags.threads,
      regionSize: flags.regionSize,
      scripts: flags.script,
      signal: stop.signal,
      onTick: async (step, world) => {
        // Only now is it known which scripts the recording names.
        if (!file) await checkOutputs({ '--events': flags.events }, {}, world.queries.content);
        const output = await events();
        await output?.write(step.events);
        progress.show(step.tick, world.queries.totals);
        await pacer.wait(0);
        if (interrupt.aborted || output?.isClosed) stop.abort();
      },
    });
    await events();
    return result;
  } finally {
    progress.clear();
    await (await file)?.close();
  }
}

function describe(result: ReplayResult, out: NodeJS.WriteStream): string[] {
  const { green, red } = colorsFor(out);
  const { difference, ticks, lastTick, ending } = result;
  const span = ticks === lastTick || ticks === 0 ? '' : `, from ${lastTick - ticks + 1} to ${lastTick}`;
  const verdict = difference
    ? red(`Tick ${difference.tick} differs in its ${difference.what}: ${printable(difference.message)}.`)
    : green(`The replay matches the recording: ${counted(ticks, 'tick')}${span}.`);
  const lines = [
    verdict,
    difference?.stateMatchedAt === null && 'That is the state that the recording starts from.',
    difference &&
      difference.stateMatchedAt !== null &&
      `The state last matched after tick ${difference.stateMatchedAt}.`,
    ending === 'cut' && `The recording was cut short after tick ${lastTick}, without an end.`,
    ending === 'failed' && `The recorded world failed in tick ${lastTick}. This time it did not.`,
    ending === 'stopped' && !difference && 'It was stopped before the end of the recording.',
    result.behaviourChanged &&
      `It was recorded by version ${printable(result.recordedWith)}, and behaviour has changed between that and this.`,
    ...result.changedScripts.map((script) => `The script ${printable(script)} has changed since it was recorded.`),
    `Hash  ${result.hash}`,
  ];
  return lines.filter((line) => typeof line === 'string');
}
