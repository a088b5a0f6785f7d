/** The timetable of a run of ticks. Each is due one period after the last was due, so lateness never adds up. */
export class Pacer {
  private readonly catchUpMs: number;
  private readonly onDrop: ((lateMs: number) => void) | undefined;
  private lastDue = -Infinity;
  private cancel = (): void => {};

  /** Once it is more than `catchUpMs` behind, it starts afresh, and does not make the time up with a burst. */
  constructor(catchUpMs = 0, onDrop?: (lateMs: number) => void) {
    this.onDrop = onDrop;
    this.catchUpMs = catchUpMs;
  }

  /** How long ago the next tick was due. It is negative before then. */
  lateMs(periodMs: number): number {
    return performance.now() - this.lastDue - periodMs;
  }

  /**
   * Resolves to true when the next tick is due, and to false if it is interrupted. Even when it is late it goes round
   * the event loop, since inline ticks never do, and would keep out signals and the host's own work.
   */
  wait(periodMs: number): Promise<boolean> {
    const lateMs = this.lateMs(periodMs);
    return new Promise((resolve) => {
      const arrive = (): void => {
        if (lateMs > this.catchUpMs && lateMs !== Infinity) this.onDrop?.(lateMs);
        this.lastDue = lateMs > this.catchUpMs ? performance.now() : this.lastDue + periodMs;
        resolve(true);
      };
      const timer = lateMs < 0 ? setTimeout(arrive, -lateMs) : undefined;
      const immediate = timer ? undefined : setImmediate(arrive);
      this.cancel = () => {
        clearTimeout(timer);
        clearImmediate(immediate);
        resolve(false);
      };
    });
  }

  interrupt(): void {
    this.cancel();
  }
}
