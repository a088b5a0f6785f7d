import { byCodeUnit } from '../../../shared/base/order.ts';
import { secondsToTicks } from '../../../shared/base/time.ts';
import { MAX_PUBLISHED_LENGTH } from '../../../shared/tables/published.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { hastenRespawns } from '../../systems/players/respawns.ts';

/** Some 140,000 years. Below it, the timer clock and every timer are whole numbers that a database can hold. */
const MAX_TIMER_MS = Number.MAX_SAFE_INTEGER / 2;

/** With no value, the key is withdrawn. */
export function publish(sim: Sim, { key, value }: InputOf<'publish'>): Refusal {
  const { published } = sim.state;
  const json = value === undefined ? undefined : JSON.stringify(value);
  const used = published.used - lengthOf(key, sim.published.get(key)) + lengthOf(key, json);
  if (used + 1 > MAX_PUBLISHED_LENGTH) return 'limit';
  if (json === undefined) sim.published.delete(key);
  else sim.published.set(key, json);
  published.used = used;
  published.isStale = true;
}

function lengthOf(key: string, json: string | undefined): number {
  return json === undefined ? 0 : JSON.stringify(key).length + json.length + '[,],'.length;
}

/** Hands the values to the threads once a tick, however many changed. */
export function sharePublished({ state, published }: Sim): void {
  if (state.published.isStale) state.published.replace(publishedJson(published));
}

export function publishedJson(values: ReadonlyMap<string, string>): string {
  const pairs = [...values].sort(([a], [b]) => byCodeUnit(a, b));
  return `[${pairs.map(([key, json]) => `[${JSON.stringify(key)},${json}]`).join(',')}]`;
}

export function skipTime(sim: Sim, { durationMs }: InputOf<'skipTime'>): Refusal {
  const ticks = secondsToTicks(durationMs / 1000, sim.content.tickRate);
  if (((sim.moment.timerTick + ticks) * 1000) / sim.content.tickRate > MAX_TIMER_MS) return 'limit';
  sim.moment.timerTick += ticks;
  hastenRespawns(sim, ticks);
}
