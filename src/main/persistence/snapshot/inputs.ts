/** Inputs that were sent and not yet applied. They are saved as users write them, and checked again on the way in. */
import { checkInput } from '../../content/schema/check-input.ts';
import type { Input } from '../../content/schema/inputs.ts';
import { inBatches } from '../../content/schema/size.ts';
import { plainJson } from '../../files/snapshot-container.ts';
import { listOf, onlyPart, type Part, type PartReader } from '../../files/snapshot-parts.ts';
import { InputQueue, type NumberedInput } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';

interface Counter {
  firstNumber: number;
  excess: number;
}

export function saveInputs({ waiting, held }: InputQueue, withInputs: boolean): Iterable<Part>[] {
  const data: Counter = { firstNumber: waiting.firstNumber, excess: withInputs ? waiting.excess : 0 };
  const counter = [{ name: 'queue', data, columns: {} }];
  if (!withInputs) return [counter];
  const queued = waiting.items.slice(0, waiting.length).map((item, i) => {
    if (typeof item !== 'string') return item;
    return { type: 'move', player: item, at: [...waiting.coordinates.subarray(i * 3, i * 3 + 3)] };
  });
  const waitingForRows = [...held].flatMap(([key, list]) => list.map((input) => [key, [input]]));
  return [
    counter,
    inputParts('inputs', queued),
    inputParts('lateInputs', [...waiting.late]),
    inputParts('heldInputs', waitingForRows),
  ];
}

function* inputParts(name: string, items: unknown[]): Generator<Part> {
  for (const [, some] of inBatches(items)) yield { name, data: plainJson(some), columns: {} };
}

export function restoreInputs({ options }: Sim, read: PartReader): InputQueue {
  const queue = new InputQueue(options.limits.inputsPerTick);
  const { firstNumber, excess } = onlyPart<Counter>(read, 'queue').data;
  const checked = ({ number, input }: NumberedInput): NumberedInput => ({ number, input: checkInput(input) });
  queue.waiting.firstNumber = firstNumber;
  for (const input of listOf<Input | null>(read, 'inputs')) queue.add(input && checkInput(input));
  queue.waiting.excess += excess;
  queue.waiting.late = Array.from(listOf<NumberedInput>(read, 'lateInputs'), checked);
  for (const [key, list] of listOf<[string, NumberedInput[]]>(read, 'heldInputs')) {
    if (options.store === undefined) queue.waiting.late.push(...list.map(checked));
    else if (queue.held.has(key)) queue.held.get(key)!.push(...list.map(checked));
    else queue.held.set(key, list.map(checked));
  }
  return queue;
}
