import { createHash } from 'node:crypto';
import type { WorldEvent } from '../../state/events.ts';

/** The first tick of a large world has too many events for one string. */
const EVENTS_PER_STRING = 1000;

/** How many of a tick's events the simulation made, and a digest of them that is the same on any machine. */
export function digestEvents(all: readonly WorldEvent[]): { events: number; digest: string } {
  // The database's faults are no part of the simulation.
  const events = all.filter((event) => event.type !== 'fault' || event.what !== 'store');
  if (events.length === 0) return { events: 0, digest: '' };
  const hash = createHash('sha256');
  for (let from = 0; from < events.length; from += EVENTS_PER_STRING) {
    hash.update(JSON.stringify(events.slice(from, from + EVENTS_PER_STRING).map(portable)));
  }
  return { events: events.length, digest: hash.digest('hex').slice(0, 16) };
}

/** A template's `data` is the host's, and may be anything. A stack holds paths. */
function portable(event: WorldEvent): unknown {
  if (event.type === 'fault') return { ...event, stack: undefined };
  return event.type === 'spawned' && event.data !== undefined ? { ...event, data: undefined } : event;
}
