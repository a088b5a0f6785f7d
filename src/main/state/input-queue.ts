import type { CheckedInput } from '../content/schema/inputs.ts';

export interface NumberedInput {
  number: number;
  input: CheckedInput;
}

/** The inputs that wait for one tick. A move is its player's key and three numbers, so queuing one allocates nothing. */
export class InputBatch {
  /** Those that were held back, and go first under the numbers that they were given. */
  late: NumberedInput[] = [];
  /** A held input leaves a null, to keep its number. */
  readonly items: (CheckedInput | string | null)[] = [];
  coordinates = new Float64Array(3 * 64);
  length = 0;
  /** How many came past the limit. They keep their numbers, and are refused. */
  excess = 0;
  firstNumber = 1;
}

export class InputQueue {
  /** By player, the inputs that wait outside the world for that player's stored row. The first is a join. */
  readonly held = new Map<string, NumberedInput[]>();
  waiting = new InputBatch();
  private spare = new InputBatch();
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  get nextNumber(): number {
    return this.waiting.firstNumber + this.waiting.length + this.waiting.excess;
  }

  /** Whether no input waits for the next tick. Some may still be `held`. */
  get isEmpty(): boolean {
    return this.waiting.length === 0 && this.waiting.late.length === 0;
  }

  /** Returns the input's number. */
  add(input: CheckedInput | string | null): number {
    const batch = this.waiting;
    if (batch.length < this.limit) batch.items[batch.length++] = input;
    else batch.excess++;
    return this.nextNumber - 1;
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
    this.waiting.late = [];
    this.waiting.length = this.waiting.excess = 0;
    this.waiting.firstNumber = batch.firstNumber + batch.length + batch.excess;
    return batch;
  }
}
