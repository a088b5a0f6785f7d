import { setTimeout } from 'node:timers/promises';
import { printable } from '../../../shared/base/text.ts';
import type { InspectorOptions } from '../../world/api.ts';
import { checkOptions } from '../inspector/options.ts';
import { startInspector } from '../inspector/server.ts';
import { UsageError } from './arguments.ts';
import { announce, EXAMPLE } from './run.ts';
import { ScenarioRunner } from './runner.ts';
import { loadScenario, type Overrides, type Scenario } from './scenario.ts';
import { interruptible } from './signals.ts';
import { Reloader } from './watch.ts';

export interface InspectFlags extends Overrides, InspectorOptions {
  bots?: number;
  watch?: boolean;
}

const RELOAD_MS = 100;

const say = (text: string): void => void process.stderr.write(`${text}\n`);

/** `teeming inspect`: runs a world at the pace that its page sets, until interrupted. Gives the exit status. */
export async function inspectCommand(given: string | undefined, flags: InspectFlags): Promise<number> {
  const options = optionsOf(flags);
  const path = given ?? EXAMPLE;
  const scenario = await loadScenario(path, flags);
  announce(scenario);
  await interruptible(async (stop) => {
    const runner = await ScenarioRunner.open(scenario, flags.bots);
    const reloader = flags.watch ? new Reloader(path, flags, scenario, say) : null;
    try {
      await reloader?.start();
      await serve(runner, reloader, options, stop, given ?? 'the bundled example', scenario);
    } catch (error) {
      await runner.world.close().catch(() => {});
      throw error;
    } finally {
      await reloader?.close();
    }
    // This flushes the store, and a run that could not has failed.
    await runner.world.close();
  });
  return 0;
}

/** Before the world is loaded, which may take a while. */
function optionsOf({ port, host, token, paused }: InspectFlags): InspectorOptions {
  try {
    return checkOptions({ port, host, token, paused });
  } catch (error) {
    throw new UsageError((error as Error).message.replaceAll('options.', '--'));
  }
}

async function serve(
  runner: ScenarioRunner,
  reloader: Reloader | null,
  options: InspectorOptions,
  stop: AbortSignal,
  name: string,
  { generated }: Scenario,
): Promise<void> {
  const inspector = await startInspector(runner.world, options, true);
  // A paused world is waiting inside a tick, and closing lets that go.
  stop.addEventListener('abort', () => void inspector.close());
  for (const note of generated?.notes ?? []) say(printable(note));
  say(`Inspecting ${printable(name)}. Open this in a browser; Ctrl+C stops.`);
  process.stdout.write(`${inspector.url}\n`);

  let isOver = false;
  // Apart from the ticks, so that a paused world reloads too.
  async function keepReloading(): Promise<void> {
    while (reloader && !isOver) {
      await reloader.reloadIfChanged(runner.world);
      await setTimeout(RELOAD_MS);
    }
  }
  const reloading = keepReloading();
  try {
    while (!stop.aborted) await runner.step();
  } finally {
    isOver = true;
    await reloading;
  }
}
