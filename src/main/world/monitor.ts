/** Tells the host's metrics and logger how one world's ticks go. */
import type { WorldEvent } from '../state/events.ts';
import type { Sim } from '../state/sim.ts';
import { countByState, type StoreStats } from '../queries/stats.ts';
import type { Pool } from '../threads/pool.ts';
import type { PhaseTimes } from '../tick/tick.ts';
import { type CounterKey, currentInstruments, type GaugeSource, gaugeSources, type Reading } from './instruments.ts';

/** How a tool that serves a world to clients reports them. */
export interface ClientTraffic {
  /** Connected now. */
  readonly clients: number;
  /** Since the world opened. */
  readonly sentBytes: number;
}

export class Monitor implements GaugeSource {
  readonly name: string;
  traffic: ClientTraffic | null = null;
  private readonly sim: Sim;
  private readonly pool: Pool;
  private readonly readStore: () => StoreStats | null;
  /** The running totals, as the counters last heard them. */
  private readonly counted: Partial<Record<CounterKey, number>> = {};
  private readonly asGaugeSource = new WeakRef(this);
  private overruns = 0;
  private faults = 0;

  constructor(sim: Sim, pool: Pool, readStore: () => StoreStats | null) {
    this.name = sim.logger.world;
    this.sim = sim;
    this.pool = pool;
    this.readStore = readStore;
    gaugeSources.add(this.asGaugeSource);
    // So that the gauges are there before the first tick.
    currentInstruments();
  }

  ticked(events: readonly WorldEvent[], tickMs: number, phaseMs: PhaseTimes): void {
    for (const event of events) if (event.type === 'fault' || event.type === 'refused') this.log(event);
    const instruments = currentInstruments();
    if (!instruments) return;
    const world = this.name;
    instruments.tickDuration.record(tickMs / 1000, { world });
    for (const [phase, ms] of Object.entries(phaseMs)) instruments.phaseDuration.record(ms / 1000, { world, phase });
    this.count();
  }

  overran(): void {
    this.overruns++;
    this.count();
  }

  close(): void {
    this.count();
    gaugeSources.delete(this.asGaugeSource);
    this.sim.logger.flush();
  }

  read(): Reading[] {
    const { sim, traffic } = this;
    const store = this.readStore();
    const readings: Reading[] = [
      { gauge: 'worlds', value: 1 },
      { gauge: 'players', value: sim.roster.byKey.size },
      { gauge: 'pathsWaiting', value: sim.searches.size },
    ];
    for (const [state, value] of Object.entries(countByState(sim))) readings.push({ gauge: 'creatures', state, value });
    if (traffic) readings.push({ gauge: 'clients', value: traffic.clients });
    if (store) {
      readings.push({ gauge: 'storeLag', value: store.lagMs / 1000 });
      readings.push({ gauge: 'storeDown', value: store.state === 'down' ? 1 : 0 });
    }
    return readings;
  }

  /** Counters are added to, and not observed, so that a world's share stays in them when it closes. */
  private count(): void {
    const instruments = currentInstruments();
    if (!instruments) return;
    const totals: Record<CounterKey, number | undefined> = {
      overruns: this.overruns,
      faults: this.faults,
      pathSearches: this.sim.counts.paths,
      pathNodes: this.sim.counts.pathNodes,
      workersReplaced: this.pool.dispatcher.lossesSeen,
      sentBytes: this.traffic?.sentBytes,
    };
    for (const [key, total] of Object.entries(totals) as [CounterKey, number | undefined][]) {
      // A first 0 is added too, so that a rate sees the first rise.
      if (total === undefined || total === this.counted[key]) continue;
      instruments.counters[key].add(total - (this.counted[key] ?? 0), { world: this.name });
      this.counted[key] = total;
    }
  }

  private log(event: Extract<WorldEvent, { type: 'fault' | 'refused' }>): void {
    const { logger } = this.sim;
    const { tick } = event;
    if (event.type === 'refused') {
      if (event.reason === 'limit') logger.warn('limit', 'An input or a spawn was refused at a limit', { tick });
      return;
    }
    this.faults++;
    const { what, script, hook, creature, message, stack, action } = event;
    // The store logs its own at once, and not only when a tick ends.
    if (what === 'store') return;
    const culprit = script === null ? `The ${what} function` : `The ${what} "${script}"${hook ? ` (${hook})` : ''}`;
    const where = stack.length > 0 ? ` ${stack[0]}` : '';
    const details = { tick, what, script, hook, creature, stack };
    logger.warn('fault', `${culprit} failed: ${message}${where}; ${action}`, details, culprit);
  }
}
