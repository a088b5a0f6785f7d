import { byCodeUnit } from '../../shared/order.ts';
import { MAX_PUBLISHED_LENGTH } from '../../shared/published.ts';
import { secondsToTicks } from '../../shared/time.ts';
import type { InputOf } from '../schema/inputs.ts';
import type { Sim } from '../sim.ts';
import type { Refusal } from './intake.ts';

/** With no value, the key is withdrawn. */
export function publish(sim: Sim, { key, value }: InputOf<'publish'>): Refusal {
  const values = new Map(sim.published);
  if (value === undefined) values.delete(key);
  else values.set(key, JSON.stringify(value));
  const json = publishedJson(values);
  if (json.length > MAX_PUBLISHED_LENGTH) return 'limit';
  sim.published = values;
  sim.state.published.replace(json);
}

export function publishedJson(values: ReadonlyMap<string, string>): string {
  const pairs = [...values].sort(([a], [b]) => byCodeUnit(a, b));
  return `[${pairs.map(([key, json]) => `[${JSON.stringify(key)},${json}]`).join(',')}]`;
}

export function skipTime(sim: Sim, { durationMs }: InputOf<'skipTime'>): Refusal {
  const ticks = secondsToTicks(durationMs / 1000, sim.content.tickRate);
  sim.moment.timerTick += ticks;
  sim.respawns?.skip(ticks);
}
