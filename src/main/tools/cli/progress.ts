import type { Tally } from './summary/tally.ts';
import { barOf, ERASE_LINE, figure, isTerminal, REDRAW_MS, say } from './terminal.ts';

/** One line that is redrawn as a run goes on. It draws only on a terminal. */
export class Progress {
  private readonly total: number;
  private readonly terminal: NodeJS.WriteStream | null;
  private drawnAt = -Infinity;

  /** `events` is the `--events` flag: a bar would break up events that go to the same terminal. */
  constructor(total: number, events: string | undefined) {
    this.total = total;
    this.terminal = isTerminal(process.stderr) && !(events === '-' && process.stdout.isTTY) ? process.stderr : null;
  }

  show(ticks: number, { spawned, killed }: Pick<Tally, 'spawned' | 'killed'>): void {
    const { terminal, total } = this;
    if (!terminal || performance.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = performance.now();
    const bar = barOf(ticks / total);
    const where = total === Infinity ? `tick ${figure(ticks)}` : `${bar} ${figure(ticks)}/${figure(total)}`;
    const line = `${where}  ${figure(spawned)} spawned, ${figure(killed)} killed`;
    // A line that wrapped could not be erased.
    terminal.write(ERASE_LINE + line.slice(0, (terminal.columns || 80) - 1));
  }

  /** Prints a message to stderr, above the bar. */
  say(text: string): void {
    this.clear();
    say(text);
  }

  clear(): void {
    if (this.drawnAt !== -Infinity) this.terminal?.write(ERASE_LINE);
    this.drawnAt = -Infinity;
  }
}
