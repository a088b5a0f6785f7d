import type { CheckedInput } from '../schema/inputs.ts';

/** The inputs that wait for one tick. A move is its player's key and three numbers, so queuing one allocates nothing. */
export class InputBatch {
  readonly items: (CheckedInput | string | null)[] = [];
  coordinates = new Float64Array(3 * 64);
  length = 0;
  /** How many came past the limit. They keep their numbers, and are refused. */
  excess = 0;
  firstNumber = 1;
}

export class InputQueue {
  private waiting = new InputBatch();
  private spare = new InputBatch();
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Returns the input's number. */
  add(input: CheckedInput | string): number {
    const batch = this.waiting;
    if (batch.length < this.limit) batch.items[batch.length++] = input;
    else batch.excess++;
    return batch.firstNumber + batch.length + batch.excess - 1;
  }

  addMove(key: string, x: number, y: number, z: number): number {
    const batch = this.waiting;
    const at = batch.length * 3;
    if (at >= batch.coordinates.length) {
      const larger = new Float64Array(at * 2);
      larger.set(batch.coordinates);
      batch.coordinates = larger;
    }
    batch.coordinates[at] = x;
    batch.coordinates[at + 1] = y;
    batch.coordinates[at + 2] = z;
    return this.add(key);
  }

  /** What has waited, valid until the next call. Inputs sent from now on wait for that call. */
  take(): InputBatch {
    const batch = this.waiting;
    this.waiting = this.spare;
    this.spare = batch;
    this.waiting.length = this.waiting.excess = 0;
    this.waiting.firstNumber = batch.firstNumber + batch.length + batch.excess;
    return batch;
  }
}
