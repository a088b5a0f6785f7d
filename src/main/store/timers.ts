/** Follows the respawn timers of spawn points and markers. A tick does no work for it beyond reading its inputs. */
import { LIMITS } from '../../shared/limits.ts';
import { secondsToTicks } from '../../shared/time.ts';
import { Due } from '../creatures/removal.ts';
import type { InputBatch } from '../intake/queue.ts';
import type { CheckedInput } from '../schema/inputs.ts';
import type { Sim } from '../sim.ts';
import type { Source } from '../sources/source.ts';
import type { StoredTimers, TimerChanges } from './protocol.ts';
import { toKey } from './text.ts';
import { imposeWaits } from '../sources/waits.ts';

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
  private readonly markerDues = new WeakMap<Source, number>();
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
  }

  /** Whether `take` might give something. */
  get mayHaveChanged(): boolean {
    if (this.isWhole || this.touched.size > 0 || this.endings !== this.takenEndings) return true;
    return this.sim.moment.timerTick !== this.takenTick && this.horizonMs > this.msAt(this.takenTick);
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
    if (isWhole || touched.size > 0 || this.endings !== this.takenEndings) {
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

  private changedPoints(): Map<Source, number[]> {
    const { timers, content, sources } = this.sim;
    const changed = new Map<Source, number[]>();
    for (const name of this.touched)
      if (sources.byName.get(name)?.kind === 'point') changed.set(sources.byName.get(name)!, []);
    const pending = timers.list().filter(({ kind, point }) => kind === Due.respawn && point!.number !== 0);
    for (const { due, point } of pending) {
      // A reload would spoil this sum, so one makes it start again.
      const isNew = due - content.templates[point!.template].respawnTicks >= this.takenTick;
      if (isNew || this.isWhole) changed.set(point!, []);
    }
    if (changed.size > 0) for (const { due, point } of pending) changed.get(point!)?.push(this.msAt(due));
    return changed;
  }

  private changedMarkers(): Map<Source, number[]> {
    const { sources, state, moment } = this.sim;
    const { dueTimerTick } = state.sources.markers.table;
    const changed = new Map<Source, number[]>();
    for (let row = 0; row < sources.markers.length; row++) {
      const marker = dueTimerTick[row] > moment.timerTick && sources.markers[row];
      if (!marker || (!this.isWhole && this.markerDues.get(marker) === dueTimerTick[row])) continue;
      this.markerDues.set(marker, dueTimerTick[row]);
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
