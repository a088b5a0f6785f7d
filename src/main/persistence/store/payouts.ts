/**
 * Remembers which of the creatures and queued inputs that a snapshot holds have paid since, so that a restore does not
 * let them pay again. Each is one bit in a page. A world that is never saved has none.
 */
import { PAGE_BITS, type Payouts } from '../../database/protocol.ts';
import type { WorldEvent } from '../../state/events.ts';
import type { InputQueue } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import type { RunStart, Stamp } from './stamp.ts';

type Kind = 'creature' | 'input';

export class PayoutLedger {
  open: Payouts = new Map();
  private runs: RunStart[];
  private readonly spawns: Map<number, number>;
  /** No snapshot holds an id or an input number from these on. */
  private readonly saved: Record<Kind, number>;

  /** The last of `runs` is the one that starts now. */
  constructor(runs: RunStart[], spawns: Stamp['spawns']) {
    const { creature, input } = runs.at(-1)!;
    this.runs = runs;
    this.spawns = new Map(spawns);
    this.saved = { creature, input };
  }

  /** Call it for every snapshot. */
  stamp(sim: Sim, inputs: InputQueue): Pick<Stamp, 'runs' | 'spawns'> {
    this.saved.creature = sim.nextId;
    this.saved.input = inputs.nextNumber;
    return { runs: this.runs, spawns: [...this.spawns] };
  }

  see(event: WorldEvent): void {
    const { input = Infinity } = event;
    if (event.type === 'experience') this.note('input', input);
    else if (event.type === 'killed') {
      this.note('creature', event.creature);
      this.note('input', input);
      this.note('input', this.spawns.get(event.creature) ?? Infinity);
    } else if (event.type === 'removed') this.spawns.delete(event.creature);
    else if (event.type === 'spawned' && event.kind === 'host' && input < this.saved.input)
      this.spawns.set(event.creature, input);
  }

  note(kind: Kind, number: number): void {
    if (number < this.saved[kind]) this.add(pageOf(this.runOf(kind, number), kind, number), [number % PAGE_BITS]);
  }

  add(page: string, bits: number[]): void {
    if (!this.open.get(page)?.push(...bits)) this.open.set(page, [...bits]);
  }

  seal(): Payouts {
    const sealed = this.open;
    this.open = new Map();
    return sealed;
  }

  /** Which of these have paid. It then forgets the earlier runs that gave out none of them. */
  sift(held: Record<Kind, number[]>, pages: ReadonlyMap<string, Uint8Array>): Record<Kind, Set<number>> {
    const needed = new Set([this.runs.at(-1), ...Array.from(this.spawns.values(), (n) => this.runOf('input', n))]);
    const paid = (kind: Kind): Set<number> =>
      new Set(
        held[kind].filter((number) => {
          const run = this.runOf(kind, number);
          const bit = number % PAGE_BITS;
          needed.add(run);
          return pages.size > 0 && (pages.get(pageOf(run, kind, number))?.[bit >> 3] ?? 0) & (1 << (bit & 7));
        }),
      );
    const result = { creature: paid('creature'), input: paid('input') };
    for (const id of result.creature) this.spawns.delete(id);
    this.runs = this.runs.filter((run) => needed.has(run));
    return result;
  }

  private runOf(kind: Kind, number: number): RunStart {
    return this.runs.findLast((run) => run[kind] <= number) ?? this.runs[0];
  }
}

function pageOf({ run }: RunStart, kind: Kind, number: number): string {
  return `${run} ${kind} ${Math.floor(number / PAGE_BITS)}`;
}
