/** What a world has only one of, and the names that other parts give numbers for. */
import type { Moment } from '../../../shared/base/time.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import type { DirectorState } from '../../../shared/director/state.ts';
import { listParts, type Part } from '../../files/snapshot-parts.ts';
import { contentDigest } from '../../queries/hash.ts';
import type { Clock } from '../../state/clock.ts';
import type { WorldEvent } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { publishedJson } from '../../tick/intake/world.ts';
import { type Stamp, stampers } from '../store/stamp.ts';

export interface Head {
  seed: string | number;
  tickRate: number;
  /** Tells whether the options and rules are still the ones that it was saved under. */
  content: string;
  moment: Moment;
  clock: Clock['setting'] & { daySeconds: number; frozen: boolean };
  nextId: number;
  size: Record<'creatures' | 'players' | 'chunks' | 'sources', number>;
  totals: Record<'spawned' | 'killed' | 'removed', number>;
  templates: readonly Template[];
  rules: Record<'beacons' | 'world' | 'markers' | 'suppression', string[]>;
  published: [key: string, json: string][];
  director: DirectorState | null;
  /** Those that a reload has made, and no tick has yet handed over. */
  events: WorldEvent[];
  /** Only from a world with a store, and never in format 1. */
  stamp?: Stamp;
}

export function saveHead(sim: Sim): Iterable<Part>[] {
  const { seed, tickRate, clock } = sim.options;
  const { beacons, world, markers, suppression } = sim.catalogue;
  const { spawned, killed, removed } = sim.counts;

  const data: Head = {
    seed,
    tickRate,
    content: contentDigest(sim).toString(),
    moment: { ...sim.moment },
    clock: { ...sim.clock.setting, daySeconds: clock.daySeconds, frozen: clock.frozen },
    nextId: sim.nextId,
    size: {
      creatures: sim.state.creatures.slotById.size,
      players: sim.roster.byKey.size,
      chunks: sim.terrain.chunks.size,
      sources: sim.sources.placed,
    },
    totals: { spawned, killed, removed },
    templates: [...sim.content.templates],
    rules: {
      beacons: [...beacons.names],
      world: [...world.names],
      markers: [...markers.names],
      suppression: [...suppression.names],
    },
    published: [...sim.published],
    director: sim.director?.save() ?? null,
    events: sim.log.peek(),
    stamp: stampers.get(sim)?.(),
  };
  return [
    [{ name: 'head', data, columns: {} }],
    // The name that format 1 gave to what the options placed.
    listParts('furnished', [...sim.initialDigests]),
    listParts('beaconWaits', sim.sources.beaconWaits.list(sim.tick)),
  ];
}

export function restoreHead(sim: Sim, head: Head): void {
  const { daySeconds, frozen, ...setting } = head.clock;
  const { clock } = sim.options;
  Object.assign(sim.moment, head.moment);
  // A day of another length goes on from the hour that it had reached.
  if (daySeconds === clock.daySeconds && frozen === clock.frozen) sim.clock.setting = setting;
  else sim.clock.set(head.moment.hour, head.moment.day);
  sim.nextId = head.nextId;
  Object.assign(sim.counts, head.totals);
  sim.published = new Map(head.published);
  if (sim.published.size > 0) sim.state.published.replace(publishedJson(sim.published));
  if (head.director) sim.director?.restore(head.director);
  for (const event of head.events) sim.log.add(event);
}
