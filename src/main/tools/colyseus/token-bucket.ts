/** Something that a client earns with time, and may save for a second: messages, or blocks to walk. */
export class TokenBucket {
  private readonly perSecond: number;
  private left: number;
  private earnedAt = performance.now();

  constructor(perSecond: number, left = perSecond) {
    this.perSecond = perSecond;
    this.left = left;
  }

  /** Spends nothing if there is not enough. */
  spend(amount: number): boolean {
    const now = performance.now();
    this.left = Math.min(this.perSecond, this.left + ((now - this.earnedAt) * this.perSecond) / 1000);
    this.earnedAt = now;
    if (amount > this.left) return false;
    this.left -= amount;
    return true;
  }
}
