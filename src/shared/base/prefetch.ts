const sink = new Int32Array(1);

/**
 * JavaScript has no prefetch instruction. So a loop reads what is about to be needed, which lets the cache misses
 * overlap, and hands the sum to this, which keeps the compiler from dropping the reads.
 */
export function prefetched(sum: number): void {
  sink[0] ^= sum;
}
