import { byCodeUnit } from '../../shared/base/order.ts';
import type { Actor } from './events.ts';

/** Nothing is set further ahead, so that the entry of one who has gone does not stay for long. */
const HORIZON_TICKS = 4096;
const NOBODY: readonly never[] = [];

/**
 * Who must be looked at on which tick. A look may come early, and so must find out for itself what is due, and set the
 * next. That is why none of this is saved or hashed.
 */
export class Schedule<Key extends Actor> {
  private readonly byTick = new Map<number, Key[]>();
  private readonly dueTicks = new Map<Key, number>();

  /** Keeps an earlier tick that it already has. */
  set(key: Key, dueTick: number, now: number): void {
    const tick = Math.min(dueTick, now + HORIZON_TICKS);
    if (tick >= (this.dueTicks.get(key) ?? Infinity)) return;
    this.dueTicks.set(key, tick);
    const keys = this.byTick.get(tick);
    if (keys) keys.push(key);
    else this.byTick.set(tick, [key]);
  }

  /** Call on every tick. Gives creatures by id, and then players by key. */
  take(tick: number): readonly Key[] {
    const keys = this.byTick.get(tick);
    if (!keys) return NOBODY;
    this.byTick.delete(tick);
    return keys.filter((key) => this.dueTicks.get(key) === tick && this.dueTicks.delete(key)).sort(byActor);
  }
}

function byActor(a: Actor, b: Actor): number {
  if (typeof a === 'number') return typeof b === 'number' ? a - b : -1;
  return typeof b === 'number' ? 1 : byCodeUnit(a, b);
}
