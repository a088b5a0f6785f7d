/** The world's main figures. */
import { type Frame, STATES } from '../../../../queries/map/protocol.ts';
import { byId, show } from '../dom.ts';
import { sum, tenths, whole } from '../words.ts';

const RATE_MS = 2000;
/** A world counts as stopped once it has not ticked for this long, and for this many of its own ticks. */
const STOPPED = { ms: 2500, ticks: 3 };

export class Header {
  /** The first frame of each recent tick. */
  private arrivals: { at: number; tick: number }[] = [];

  show({ pace, counts, playerCount, tick, tickRate, idleMs, hour, day, threads, seed }: Frame): void {
    const minutes = Math.floor(hour * 60 + 1e-6);
    const title = `${seed} · Teeming inspector`;
    if (document.title !== title) document.title = title;
    show('alive', whole(sum(counts) - counts[STATES.indexOf('dead')]));
    show('players', whole(playerCount));
    show('tick', whole(tick));
    show('day', `Day ${day}`);
    show('clock', [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':'));
    show('threads', threads === 0 ? 'inline' : String(threads));
    const periodMs = 1000 / tickRate / Math.min(1, pace.speed);
    if (!pace.paused && idleMs > Math.max(STOPPED.ms, STOPPED.ticks * periodMs)) {
      this.showStopped(`The world has not ticked for ${whole(idleMs / 1000)} s`);
    } else this.showRate(this.rate(tick, pace.paused), false, null);
  }

  showStopped(why: string | null = null): void {
    this.arrivals = [];
    this.showRate('stopped', true, why);
  }

  private showRate(text: string, isStopped: boolean, why: string | null): void {
    show('rate', text);
    show('stall', why);
    byId('rate').classList.toggle('bad', isStopped);
  }

  private rate(tick: number, paused: boolean): string {
    const at = performance.now();
    if (paused) this.arrivals = [];
    else if (tick !== this.arrivals.at(-1)?.tick) this.arrivals.push({ at, tick });
    while (this.arrivals.length > 2 && this.arrivals[0].at < at - RATE_MS) this.arrivals.shift();
    if (this.arrivals.length < 2) return paused ? 'paused' : '–';
    const [first, last] = [this.arrivals[0], this.arrivals.at(-1)!];
    const rate = ((tick - first.tick) * 1000) / ((at > last.at + RATE_MS ? at : last.at) - first.at);
    return rate < 10 ? tenths(rate) : whole(rate);
  }
}
