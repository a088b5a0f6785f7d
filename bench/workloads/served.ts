/** `plains`, with every player's feed taken on every tick. */
import type { WorldOptions } from 'teeming';
import { measureTicks } from '../measure.js';
import type { Result, Settings } from '../settings.ts';
import { openPlains } from './plains.js';

const VIEW_RADIUS = 32;
const TICK_RATE = 20;

export async function measure(
  { creatures, threads, brief }: Settings,
  options: WorldOptions = {},
  templateOf?: (point: number) => string,
): Promise<Result & { feedBytes: number }> {
  const { world, bots } = await openPlains({
    creatures,
    threads,
    options: { ...options, viewRadius: VIEW_RADIUS },
    templateOf,
  });
  let bytes = 0;
  let messages = 0;
  function serve(): void {
    for (const key of bots.keys) bytes += world.feed(key)!.length;
    messages += bots.keys.length;
  }
  const row = await measureTicks(world, {
    bots,
    serve,
    afterWarmUp: () => (bytes = messages = 0),
    warmUp: brief ? 20 : 500,
    ticks: brief ? 20 : 600,
  });
  // That share counts all but think as the main thread's, and most of publish is not.
  return { ...row, mainShare: undefined, feedBytes: (bytes / messages) * TICK_RATE };
}
