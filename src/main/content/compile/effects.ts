import { secondsToTicks } from '../../../shared/base/time.ts';
import type { Effect } from '../../../shared/content/effects.ts';
import type { Options } from '../schema/options.ts';

export function compileEffects({ effects, tickRate }: Options): Map<string, Effect> {
  const ticks = (ms: number): number => Math.max(1, secondsToTicks(ms / 1000, tickRate));
  const compiled = new Map<string, Effect>();
  for (const name of Object.keys(effects).sort()) {
    const { durationMs, everyMs, ...rest } = effects[name];
    const everyTicks = rest.damage + rest.heal > 0 ? ticks(everyMs) : 0;
    compiled.set(name, { name, durationTicks: ticks(durationMs), everyTicks, ...rest });
  }
  return compiled;
}
