import { type Control, SPEEDS } from '../../queries/map/protocol.ts';
import { Pacer } from '../../world/pacer.ts';

/** Steps that may be owed at once, so that a held key does not run on after it is let go. */
const MAX_STEPS = 20;

/** Pause, step and speed: it says when the next tick may start. */
export class Playback {
  paused: boolean;
  speed = 1;
  /** Holding ticks back can only slow a host that keeps its own time. */
  readonly maxSpeed: number;
  private readonly periodMs: number;
  private readonly keepsTime: boolean;
  /** When it last let a paused world play. */
  playedAt = performance.now();
  private steps = 0;
  private readonly pacer = new Pacer();
  private release: (() => void) | null = null;

  /** With `keepsTime`, the host ticks as fast as it is let, and this is its clock. */
  constructor(tickRate: number, paused: boolean, keepsTime: boolean) {
    this.periodMs = 1000 / tickRate;
    this.paused = paused;
    this.keepsTime = keepsTime;
    this.maxSpeed = keepsTime ? Math.max(...SPEEDS) : 1;
  }

  hold(): Promise<void> | undefined {
    if (!this.paused && this.speed === 1 && !this.keepsTime) return undefined;
    return new Promise((resolve) => {
      this.release = resolve;
      this.review();
    });
  }

  control({ paused, step, speed }: Control): void {
    this.speed = speed ?? this.speed;
    if (this.paused && paused === false) this.playedAt = performance.now();
    this.paused = step ?? paused ?? this.paused;
    if (step) this.steps = Math.min(MAX_STEPS, this.steps + 1);
    else if (paused !== undefined) this.steps = 0;
    this.review();
  }

  /** Pauses, once this many more ticks have run as fast as they can. */
  pauseAfter(ticks: number): void {
    this.paused = true;
    this.steps = ticks;
    this.review();
  }

  /** Lets go of the tick that is waiting. */
  close(): void {
    this.pacer.interrupt();
    this.letGo();
  }

  private review(): void {
    this.pacer.interrupt();
    if (!this.release || (this.paused && this.steps === 0)) return;
    if (!this.paused && this.speed === 1 && !this.keepsTime) return this.letGo();
    // Even a step goes round the event loop, or a long run of them would keep the page out.
    void this.pacer.wait(this.paused ? 0 : this.periodMs / this.speed).then((isDue) => {
      if (!isDue) return;
      if (this.paused) this.steps--;
      this.letGo();
    });
  }

  private letGo(): void {
    this.release?.();
    this.release = null;
  }
}
