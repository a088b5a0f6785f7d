import { setImmediate, setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { counted, printable } from '../problems/text.ts';
import { dialectNote } from './check.ts';
import { EventFile } from './event-file.ts';
import { Host } from './host.ts';
import { Progress } from './progress.ts';
import { loadScenario, type Overrides, type Scenario } from './scenario.ts';
import { printSummary } from './summary/print.ts';
import { summarize } from './summary/summary.ts';
import { Tally } from './summary/tally.ts';
import { Reloader } from './watch.ts';

export interface RunFlags extends Overrides {
  ticks?: number;
  bots?: number;
  events?: string;
  json?: boolean;
  watch?: boolean;
}

const EXAMPLE = fileURLToPath(new URL('../../../examples/valley/world.json', import.meta.url));
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** Inline ticks never leave the event loop, and signals would wait for ever. */
const YIELD_MS = 20;

/** `teeming run`: gives the exit status. */
export async function runCommand(given: string | undefined, flags: RunFlags): Promise<number> {
  const path = given ?? EXAMPLE;
  const stop = new AbortController();
  const release = (): void => SIGNALS.forEach((signal) => process.off(signal, interrupt));
  // A second signal finds no handler, and so ends a tick that is stuck.
  const interrupt = (): void => {
    release();
    stop.abort();
  };

  const scenario = await loadScenario(path, flags);
  announce(scenario);
  const host = await Host.open(scenario, flags.bots ?? scenario.bots);
  const ticks = flags.ticks ?? (flags.watch ? Infinity : scenario.ticks);
  const progress = new Progress(ticks, flags.events === '-' && process.stdout.isTTY ? null : process.stderr);
  const reloader = flags.watch ? new Reloader(path, flags, scenario, (text) => progress.say(text)) : null;
  const tally = new Tally();
  let events: EventFile | null = null;
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    await reloader?.start();
    // Last, so that a start that fails leaves an earlier run's file as it was.
    if (flags.events !== undefined) events = await EventFile.open(flags.events, path);
    const start = performance.now();
    const pause = reloader ? realTime(scenario.content.options.tickRate, stop.signal) : flatOut();
    while (host.ticks < ticks && !stop.signal.aborted && !events?.isClosed) {
      await reloader?.reloadIfChanged(host.world);
      const step = await host.step();
      tally.add(step);
      await events?.write(step.events);
      progress.show(host.ticks, tally);
      await pause();
    }
    progress.clear();
    await events?.close();
    const summary = summarize(host.world, tally, reloader?.scenario ?? scenario, {
      seconds: (performance.now() - start) / 1000,
      interrupted: host.ticks < ticks,
      generated: scenario.generated?.notes,
    });
    const out = flags.events === '-' ? process.stderr : process.stdout;
    if (flags.json) out.write(`${printable(JSON.stringify(summary))}\n`);
    else printSummary(summary, given ?? 'The bundled example', out);
    return 0;
  } finally {
    progress.clear();
    release();
    await Promise.allSettled([reloader?.close(), events?.close(), host.world.close()]);
  }
}

/** Says on stderr what the user should know of the content before a run. */
export function announce({ content }: Scenario): void {
  const note = dialectNote(content);
  const { length } = content.warnings;
  if (note) process.stderr.write(`${note}\n`);
  if (length > 0) process.stderr.write(`${counted(length, 'warning')}; see teeming check.\n`);
}

function flatOut(): () => Promise<void> {
  let last = performance.now();
  return async () => {
    if (performance.now() - last < YIELD_MS) return;
    await setImmediate();
    last = performance.now();
  };
}

/** Time lost to a reload or a slow tick is not made up with a burst. */
function realTime(tickRate: number, signal: AbortSignal): () => Promise<void> {
  let due = performance.now();
  return async () => {
    const now = performance.now();
    due = Math.max(due + 1000 / tickRate, now);
    await setTimeout(due - now, null, { signal }).catch(() => {});
  };
}
