/** Follows the respawn timers of spawn points and markers. A write costs what has changed, since there are many a second. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { secondsToTicks } from '../../../shared/base/time.ts';
import type { CheckedInput } from '../../content/schema/inputs.ts';
import type { StoredTimers, TimerChanges } from '../../database/protocol.ts';
import { toKey } from '../../database/text.ts';
import type { InputBatch } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import type { Source, SpawnPoint } from '../../state/sources.ts';
import type { Timer } from '../../state/timers.ts';
import { Due } from '../../systems/creatures/removal.ts';
import { imposeWaits } from '../../systems/spawning/waits.ts';
import type { Stamp } from './stamp.ts';

/** Past this many names, it is as cheap to write every timer as to remember which have changed. */
const MAX_TOUCHED = 10_000;
/** The share of a tick that is taken for a rounding error in the stored clock. */
const SLACK = 0.001;

export class TimerLedger {
  private readonly sim: Sim;
  private readonly start: { clockMs: number; timerTick: number };
  /** The stored timers of sources that have not been placed since the world opened. */
  private readonly dormant: Map<string, number[]>;
  private placing: string[] = [];
  /** Sources that have been removed, or placed with timers. */
  private readonly touched = new Set<string>();
  /** When each spawn point's timers are due, some perhaps past, and the points that have a new one. */
  private readonly pointDues = new WeakMap<SpawnPoint, number[]>();
  private readonly freshPoints = new Set<SpawnPoint>();
  /** By row, the marker and the timer that were last taken. */
  private readonly takenMarkers: Source[] = [];
  private readonly takenDues: number[] = [];
  private isWhole: boolean;
  /** The timer clock at the last `take`, and the last due time that the database may hold. */
  private takenTick: number;
  private horizonMs = -Infinity;
  private takenEndings: number;

  /** Puts the stored timers into a world that has not yet ticked. */
  constructor(sim: Sim, { clockMs, dueMs }: StoredTimers) {
    this.sim = sim;
    this.start = { clockMs, timerTick: (this.takenTick = sim.moment.timerTick) };
    this.dormant = dueMs;
    // A snapshot may have brought timers that the store has not seen.
    this.isWhole = sim.tick > 1;
    this.reach(dueMs);
    const waits = new Map<Source, number[]>();
    for (const [name, source] of dueMs.size > 0 ? sim.sources.byName : []) {
      const key = toKey(name);
      if (dueMs.has(key)) waits.set(source, this.waitsMs(dueMs.get(key)!, this.takenTick));
      dueMs.delete(key);
    }
    imposeWaits(sim, waits);
    this.takenEndings = this.endings;
    for (const timer of sim.timers.list()) this.follow(timer);
    sim.timers.onSet = (timer) => this.follow(timer);
  }

  /** Whether a timer may have been set or forgotten. */
  get hasNews(): boolean {
    return this.isWhole || this.touched.size > 0 || this.endings !== this.takenEndings;
  }

  /** Whether `take` might give something, if only the time. */
  get mayHaveChanged(): boolean {
    return this.hasNews || (this.sim.moment.timerTick !== this.takenTick && this.horizonMs > this.msAt(this.takenTick));
  }

  stamp(): Pick<Stamp, 'clockMs' | 'dormant'> {
    return { clockMs: this.msAt(this.sim.moment.timerTick), dormant: [...this.dormant] };
  }

  /** A source that the host places gets its stored timers as part of that input, for the recorder to see. */
  beforeTick({ late, items, length }: InputBatch): void {
    let { timerTick } = this.sim.moment;
    const look = (input: CheckedInput): void => {
      if (input.type === 'skipTime') timerTick += secondsToTicks(input.durationMs / 1000, this.sim.content.tickRate);
      else if (input.type === 'remove') this.touch(input.name);
      const name = input.type === 'place' && (input.spawnPoint ?? input.marker)?.name;
      if (!name) return;
      if (input.respawnInMs) this.touch(name);
      const dueMs = this.dormant.size > 0 && this.dormant.get(toKey(name));
      if (!dueMs) return;
      input.respawnInMs ??= this.waitsMs(dueMs, timerTick);
      this.placing.push(name);
    };
    for (const { input } of late) look(input);
    for (let i = 0; i < length; i++) {
      const item = items[i];
      if (typeof item !== 'string' && item) look(item);
    }
  }

  afterTick(): void {
    if (this.placing.length === 0) return;
    for (const name of this.placing) if (this.sim.sources.byName.has(name)) this.dormant.delete(toKey(name));
    this.placing = [];
  }

  /** The next `take` gives every timer. So nothing need be kept of a write that failed. */
  startAgain(): void {
    this.isWhole = true;
    this.touched.clear();
  }

  /** What has changed since the last call. Call it between ticks. */
  take(): TimerChanges | null {
    if (!this.mayHaveChanged) return null;
    const { sim, isWhole, touched, dormant } = this;
    const clockMs = this.msAt(sim.moment.timerTick);
    const dueMs = new Map<string, number[]>();
    for (const name of touched) if (!dormant.has(toKey(name))) dueMs.set(toKey(name), []);
    if (isWhole) for (const [key, times] of dormant) if (times.some((ms) => ms > clockMs)) dueMs.set(key, times);
    if (this.hasNews) {
      for (const [{ name }, times] of [...this.changedPoints(), ...this.changedMarkers()])
        dueMs.set(toKey(name!), times);
    }
    const wasRunning = this.horizonMs > this.msAt(this.takenTick);
    this.reach(dueMs);
    touched.clear();
    this.isWhole = false;
    this.takenTick = sim.moment.timerTick;
    this.takenEndings = this.endings;
    return isWhole || wasRunning || dueMs.size > 0 ? { clockMs, dueMs, isWhole } : null;
  }

  /** It rises whenever a life ends, which is what sets a timer. */
  private get endings(): number {
    return this.sim.counts.killed + this.sim.counts.removed;
  }

  private follow({ kind, point, due }: Timer & { point: SpawnPoint | null }): void {
    if (kind !== Due.respawn) return;
    if (!this.pointDues.get(point!)?.push(due)) this.pointDues.set(point!, [due]);
    this.freshPoints.add(point!);
  }

  private changedPoints(): Map<Source, number[]> {
    const { sources, moment } = this.sim;
    const named = this.isWhole ? sources.byName.values() : Array.from(this.touched, (name) => sources.byName.get(name));
    for (const source of named) if (source?.kind === 'point') this.freshPoints.add(source);
    const changed = new Map<Source, number[]>();
    for (const point of this.freshPoints) {
      const dues = this.pointDues.get(point)?.filter((due) => due >= moment.timerTick);
      if (!dues || point.number === 0) continue;
      this.pointDues.set(point, dues);
      changed.set(
        point,
        dues.map((due) => this.msAt(due)),
      );
    }
    this.freshPoints.clear();
    return changed;
  }

  private changedMarkers(): Map<Source, number[]> {
    const { sources, state, moment } = this.sim;
    const { dueTimerTick } = state.sources.markers.table;
    const changed = new Map<Source, number[]>();
    for (let row = 0; row < sources.markers.length; row++) {
      const marker = dueTimerTick[row] > moment.timerTick && sources.markers[row];
      const isTaken = this.takenDues[row] === dueTimerTick[row] && this.takenMarkers[row] === marker;
      if (!marker || (isTaken && !this.isWhole)) continue;
      this.takenMarkers[row] = marker;
      this.takenDues[row] = dueTimerTick[row];
      changed.set(marker, [this.msAt(dueTimerTick[row])]);
    }
    return changed;
  }

  private touch(name: string): void {
    if (!this.isWhole && this.touched.add(name).size > MAX_TOUCHED) this.startAgain();
  }

  private reach(dueMs: StoredTimers['dueMs']): void {
    for (const times of dueMs.values()) for (const ms of times) this.horizonMs = Math.max(this.horizonMs, ms);
  }

  private msAt(timerTick: number): number {
    return this.start.clockMs + ((timerTick - this.start.timerTick) * 1000) / this.sim.content.tickRate;
  }

  /** What is left of each timer that is still running then. */
  private waitsMs(dueMs: number[], timerTick: number): number[] {
    const tickMs = 1000 / this.sim.content.tickRate;
    const ticks = dueMs.map((ms) => Math.ceil((ms - this.msAt(timerTick)) / tickMs - SLACK));
    return ticks.filter((left) => left > 0).map((left) => Math.min(left * tickMs, LIMITS.durationMs));
  }
}
