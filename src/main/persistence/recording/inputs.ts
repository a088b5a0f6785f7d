/** One tick's inputs, to entries and back. */
import { checkInput } from '../../content/schema/check-input.ts';
import type { CheckedInput } from '../../content/schema/inputs.ts';
import { inBatches } from '../../content/schema/size.ts';
import type { InputBatch, InputQueue } from '../../state/input-queue.ts';
import type { Inputs } from './format.ts';
import type { RecordingWriter } from './writer.ts';

const MOVE_BYTES = 24;

export function writeInputs(writer: RecordingWriter, batch: InputBatch): void {
  const { firstNumber, length, late, excess, coordinates } = batch;
  for (const [, some] of inBatches(late)) writer.add({ type: 'inputs', first: firstNumber, items: [], late: some });
  for (const [from, items] of inBatches(batch.items, length)) {
    const moves = Buffer.allocUnsafe(items.length * MOVE_BYTES);
    let used = 0;
    items.forEach((item, i) => {
      if (typeof item !== 'string') return;
      for (let axis = 0; axis < 3; axis++) used = moves.writeDoubleLE(coordinates[(from + i) * 3 + axis], used);
    });
    writer.add({ type: 'inputs', first: firstNumber + from, items }, moves.subarray(0, used));
  }
  if (excess > 0) writer.add({ type: 'inputs', first: firstNumber + length, items: [], excess });
}

export function queueInputs(queue: InputQueue, { first, items, late = [], excess = 0 }: Inputs, moves: Buffer): void {
  const batch = queue.waiting;
  batch.firstNumber = first - batch.length;
  batch.excess += excess;
  for (const { number, input } of late) batch.late.push({ number, input: checked(input) });
  let used = 0;
  const next = (): number => moves.readDoubleLE(8 * used++);
  for (const item of items) {
    if (typeof item === 'string') queue.addMove(item, next(), next(), next());
    else queue.add(item === null ? null : checked(item));
  }
}

/** `overLimit` is no host's input: the store puts it in place of one that it had no room to hold. */
function checked(input: unknown): CheckedInput {
  return (input as { type?: unknown }).type === 'overLimit' ? (input as CheckedInput) : checkInput(input);
}
