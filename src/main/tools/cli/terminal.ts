/** What the commands share for writing to a terminal. */
import { printable } from '../../../shared/base/text.ts';

const BAR_WIDTH = 24;

export const ERASE_LINE = '\r\x1b[K';
export const REDRAW_MS = 100;

export const barOf = (share: number): string => '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');

/** Whether a line on it can be drawn again. */
export const isTerminal = (stream: NodeJS.WriteStream): boolean => !!stream.isTTY && process.env.TERM !== 'dumb';

export const say = (text: string): void => void process.stderr.write(`${text}\n`);

export const figure = (value: number): string => value.toLocaleString('en-US');

/** Lines up columns, with numbers to the right. It escapes every cell. */
export function table(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : printable(cell))));
  const widths = (cells[0] ?? []).map((_, i) => cells.reduce((most, row) => Math.max(most, row[i].length), 0));
  const isNumeric = rows.at(-1)?.map((cell) => typeof cell === 'number') ?? [];
  return cells.map((row) =>
    row
      .map((cell, i) => (isNumeric[i] ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join('  ')
      .trimEnd(),
  );
}
