import { printable } from '../../../shared/base/text.ts';
import type { LoadedContent } from '../../content/load/load.ts';
import { formatProblem } from '../../content/problems/problem.ts';
import { databaseFiles, databasePath } from '../../files/world-files.ts';
import type { Logger } from '../../world/api.ts';
import { Pacer } from '../../world/pacer.ts';
import { EventFile } from './event-file.ts';
import { checkOutputs } from './outputs.ts';
import { Progress } from './progress.ts';
import { ScenarioRunner } from './runner.ts';
import { announce, EXAMPLE, loadScenario, type Overrides, type Scenario } from './scenario.ts';
import { interruptible } from './signals.ts';
import { printSummary } from './summary/print.ts';
import { summarize, type Summary } from './summary/summary.ts';
import { Tally } from './summary/tally.ts';
import { Reloader } from './watch.ts';

export interface RunFlags extends Overrides {
  ticks?: number;
  bots?: number;
  events?: string;
  save?: string;
  record?: string;
  json?: boolean;
  watch?: boolean;
}

/** A close that takes longer than this is explained. */
const SLOW_CLOSE_MS = 3000;

/** `teeming run`: gives the exit status. */
export async function runCommand(given: string | undefined, flags: RunFlags): Promise<number> {
  const path = given ?? EXAMPLE;
  // Twice: a database is opened to load the world, and the world file may name one of its own.
  await checkFiles(path, flags, { store: flags.db, restore: flags.load });
  const scenario = await loadScenario(path, flags);
  await checkFiles(path, flags, scenario.options, scenario.content);
  announce(scenario);
  const summary = await interruptible(async (signal) => {
    const progress = new Progress(ticksToRun(scenario, flags), flags.events);
    const options = { ...scenario.options, logger: loggerFor(progress) };
    const runner = await ScenarioRunner.open({ ...scenario, options }, flags.bots);
    const outcome = await play(runner, path, scenario, flags, progress, signal).catch(async (error: unknown) => {
      await runner.world.close().catch(() => {});
      throw error;
    });
    await close(runner);
    return outcome;
  });
  const out = flags.events === '-' ? process.stderr : process.stdout;
  if (flags.json) out.write(`${printable(JSON.stringify(summary))}\n`);
  else printSummary(summary, given ?? 'The bundled example', out);
  return 0;
}

function ticksToRun(scenario: Scenario, flags: RunFlags): number {
  return flags.ticks ?? (flags.watch ? Infinity : scenario.ticks);
}

function loggerFor(progress: Progress): Logger {
  const warn = (_: unknown, message: string): void => progress.say(printable(`warning: ${message}`));
  return {
    info: (_, message) => progress.say(printable(message)),
    warn,
    // The command ends with that error.
    error: (fields, message) => fields.event === 'failed' || warn(fields, message),
  };
}

/** Flushes the store. A run that could not has failed. */
async function close({ world }: ScenarioRunner): Promise<void> {
  const timer = setTimeout(() => {
    const error = world.stats().store?.error;
    if (error) process.stderr.write(`Trying again to write the last changes. ${error}\n`);
    else if (error === null) process.stderr.write('Waiting for the store to take the last changes.\n');
  }, SLOW_CLOSE_MS);
  await world.close().finally(() => clearTimeout(timer));
}

async function checkFiles(
  path: string,
  flags: RunFlags,
  { store, restore }: Scenario['options'],
  content?: LoadedContent,
): Promise<void> {
  const database = databasePath(store);
  return checkOutputs(
    { '--events': flags.events, '--record': flags.record, '--save': flags.save },
    {
      'the world': path,
      'the file of --load': typeof restore === 'string' ? restore : undefined,
      'the database': database && (await databaseFiles(database)),
    },
    content,
  );
}

async function play(
  runner: ScenarioRunner,
  path: string,
  scenario: Scenario,
  flags: RunFlags,
  progress: Progress,
  stop: AbortSignal,
): Promise<Summary> {
  const { world } = runner;
  const lastTick = runner.ticks + ticksToRun(scenario, flags);
  const reloader = flags.watch ? new Reloader(path, flags, scenario, (text) => progress.say(text)) : null;
  const tally = new Tally();
  let events: EventFile | null = null;
  // `teeming check` does not see a snapshot.
  for (const warning of world.warnings) if (warning.code.startsWith('snapshot-')) progress.say(formatProblem(warning));
  try {
    await reloader?.start();
    // Last, so that a start that fails leaves an earlier run's files as they were.
    const recorder = flags.record === undefined ? null : await world.record(flags.record);
    if (flags.events !== undefined) events = await EventFile.open(flags.events);
    const start = performance.now();
    const pacer = new Pacer();
    const periodMs = reloader ? 1000 / scenario.content.options.tickRate : 0;
    stop.addEventListener('abort', () => pacer.interrupt());
    await pacer.wait(0);
    while (runner.ticks < lastTick && !stop.aborted && !events?.isClosed && !recorder?.error) {
      await reloader?.reloadIfChanged(world);
      const step = await runner.step();
      tally.add(step);
      // What the run has reached is still saved. Closing the file gives the error again.
      if (await events?.write(step.events).catch(() => true)) break;
      progress.show(tally.ticks, tally);
      if (!stop.aborted) await pacer.wait(periodMs);
    }
    const seconds = (performance.now() - start) / 1000;
    // Each is tried, whatever becomes of the others.
    const endings = [flags.save === undefined ? null : runner.save(flags.save), recorder?.stop(), events?.close()];
    for (const ending of await Promise.allSettled(endings.map(async (each) => each))) {
      if (ending.status === 'rejected') throw ending.reason;
    }
    const run = { seconds, interrupted: runner.ticks < lastTick, generated: scenario.generated?.notes };
    return summarize(world, tally, reloader?.scenario ?? scenario, run);
  } finally {
    progress.clear();
    await Promise.allSettled([reloader?.close(), events?.close()]);
  }
}
