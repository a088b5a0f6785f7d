/** `teeming inspect` for a world file or a pack. */
import { setTimeout } from 'node:timers/promises';
import { printable } from '../../../../shared/base/text.ts';
import { formatProblems } from '../../../content/problems/print.ts';
import type { Problem } from '../../../content/problems/problem.ts';
import type { Notice } from '../../../queries/map/protocol.ts';
import { noticeOf } from '../../inspector/notices.ts';
import type { InspectorSettings } from '../../inspector/options.ts';
import { Session } from '../../inspector/session.ts';
import { ScenarioRunner } from '../runner.ts';
import { announce, loadScenario, type Overrides } from '../scenario.ts';
import { aborted, interruptible } from '../signals.ts';
import { say } from '../terminal.ts';
import { Reloader } from '../watch.ts';
import { serve } from './serve.ts';

export interface ScenarioFlags extends Overrides {
  bots?: number;
  watch?: boolean;
}

const RELOAD_MS = 100;

export async function inspectScenario(
  path: string,
  name: string,
  flags: ScenarioFlags,
  settings: InspectorSettings,
): Promise<void> {
  const scenario = await loadScenario(path, flags);
  announce(scenario);
  await interruptible(async (stop) => {
    const runner = await ScenarioRunner.open(scenario, flags.bots);
    const reloader = flags.watch ? new Reloader(path, flags, scenario, say) : null;
    try {
      await reloader?.start();
      for (const note of scenario.generated?.notes ?? []) say(printable(note));
      const session = new Session(runner.world, { paused: settings.paused, keepsTime: true });
      if (reloader) session.notices = () => noticesOf(reloader);
      const inspector = await serve(session, settings, name);
      session.onWorldClose = () => inspector.close();
      // A paused world is waiting inside a tick, and closing lets that go.
      void aborted(stop).then(() => inspector.close());
      await play(runner, reloader, stop);
    } catch (error) {
      await runner.world.close().catch(() => {});
      throw error;
    } finally {
      await reloader?.close();
    }
    // This flushes the store, and a run that could not has failed.
    await runner.world.close();
  });
}

/** One at a time, or those with the same message would be folded into one. */
const linesOf = (warning: Problem): string[] => formatProblems({ warnings: [warning] });

function noticesOf({ refusal, unapplied }: Reloader): Notice[] {
  return [
    noticeOf('error', 'Not reloaded: the page shows the world as it was before this change', refusal),
    noticeOf('warning', 'Restart to apply these changes', unapplied.flatMap(linesOf)),
  ].filter(({ lines }) => lines.length > 0);
}

async function play(runner: ScenarioRunner, reloader: Reloader | null, stop: AbortSignal): Promise<void> {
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
