/** The OpenTelemetry instruments, which all the worlds of a process share. docs/monitoring.md lists them. */
import type { Attributes, Counter, Histogram, Meter, MeterProvider, ObservableGauge } from '@opentelemetry/api';

/** In seconds. Closest together round 50 ms, which is a whole tick at the default rate. */
const BUCKETS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.25, 0.5, 1, 5];

/** Each instrument's name, unit and description. */
const COUNTERS = {
  overruns: ['teeming.tick.overruns', '{tick}', 'Ticks that ended after the next was due'],
  pathSearches: ['teeming.path.searches', '{search}', 'Path searches'],
  pathNodes: ['teeming.path.nodes', '{node}', 'Nodes that path searches expanded'],
  workersReplaced: ['teeming.workers.replaced', '{worker}', 'Workers that threw, exited or hung'],
  faults: ['teeming.faults', '{fault}', 'Fault events'],
  sentBytes: ['teeming.zone.sent', 'By', "Bytes sent to a zone's clients"],
} as const;
const GAUGES = {
  worlds: ['teeming.worlds', '{world}', 'Open worlds'],
  creatures: ['teeming.creatures', '{creature}', 'Creatures, by state'],
  players: ['teeming.players', '{player}', 'Players'],
  pathsWaiting: ['teeming.path.waiting', '{search}', 'Path searches that wait for their turn'],
  storeLag: ['teeming.store.lag', 's', 'The age of the oldest progress that the database has not confirmed'],
  storeDown: ['teeming.store.down', '{world}', 'Worlds whose store is down'],
  clients: ['teeming.zone.clients', '{client}', "A zone's clients"],
} as const;

export type CounterKey = keyof typeof COUNTERS;
type GaugeKey = keyof typeof GAUGES;

export interface Reading {
  gauge: GaugeKey;
  value: number;
  state?: string;
}

/** An open world, as the gauges see it. */
export interface GaugeSource {
  readonly name: string;
  read(): Reading[];
}

interface Series {
  gauge: GaugeKey;
  attributes: Attributes;
  value: number;
}

/** Held weakly, so that a world which its host drops without closing it can still be freed. */
export const gaugeSources = new Set<WeakRef<GaugeSource>>();

class Instruments {
  readonly tickDuration: Histogram;
  readonly phaseDuration: Histogram;
  readonly counters: Record<CounterKey, Counter>;
  private lastSeries = new Map<string, Series>();

  constructor(meter: Meter) {
    const histogram = (name: string, description: string): Histogram =>
      meter.createHistogram(name, { unit: 's', description, advice: { explicitBucketBoundaries: BUCKETS } });
    this.tickDuration = histogram('teeming.tick.duration', 'How long a tick took');
    this.phaseDuration = histogram('teeming.tick.phase.duration', 'How long a phase of a tick took');
    this.counters = createAll(COUNTERS, (name, options) => meter.createCounter(name, options));
    const gauges = createAll<GaugeKey, ObservableGauge>(GAUGES, (name, options) =>
      meter.createObservableGauge(name, options),
    );
    meter.addBatchObservableCallback((result) => {
      for (const { gauge, value, attributes } of this.collect()) result.observe(gauges[gauge], value, attributes);
    }, Object.values(gauges));
  }

  /** Worlds of one name add up. A series whose worlds have closed ends on 0, since an SDK may repeat its last value. */
  private collect(): Series[] {
    const all = new Map<string, Series>();
    for (const held of gaugeSources) {
      const source = held.deref();
      if (!source) continue;
      for (const { gauge, value, state } of source.read()) {
        const key = `${gauge} ${state} ${source.name}`;
        const before = all.get(key)?.value ?? 0;
        const attributes = state ? { world: source.name, state } : { world: source.name };
        all.set(key, { gauge, attributes, value: gauge === 'storeLag' ? Math.max(before, value) : before + value });
      }
    }
    const ended = [...this.lastSeries].flatMap(([key, series]) => (all.has(key) ? [] : [{ ...series, value: 0 }]));
    this.lastSeries = all;
    return [...all.values(), ...ended];
  }
}

function createAll<Key extends string, Instrument>(
  table: Record<Key, readonly [string, string, string]>,
  create: (name: string, options: { unit: string; description: string }) => Instrument,
): Record<Key, Instrument> {
  const entries = Object.entries<readonly [string, string, string]>(table);
  const made = entries.map(([key, [name, unit, description]]) => [key, create(name, { unit, description })]);
  return Object.fromEntries(made) as Record<Key, Instrument>;
}

let api: typeof import('@opentelemetry/api') | null = null;
let loading: Promise<void> | undefined;
let provider: MeterProvider | undefined;
let instruments: Instruments | null = null;

/** The API is an optional peer, so a host may not have it. */
export function loadMetricsApi(): Promise<void> {
  return (loading ??= import('@opentelemetry/api')
    .then((loaded) => void (api = loaded))
    .catch((error: NodeJS.ErrnoException) => {
      if (!error.code?.endsWith('MODULE_NOT_FOUND')) throw error;
    }));
}

/** Null until the host registers an SDK, which it may do after its worlds have opened. */
export function currentInstruments(): Instruments | null {
  const current = api?.metrics.getMeterProvider();
  if (current === provider) return instruments;
  provider = current;
  const meter = current!.getMeter('teeming');
  return (instruments = meter === api!.createNoopMeter() ? null : new Instruments(meter));
}
