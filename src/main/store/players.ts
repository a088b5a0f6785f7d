import type { Progress } from './protocol.ts';

/** A question to the database. `row` is undefined until it is answered, and null for a player who has none. */
export interface Lookup {
  readonly player: string;
  row: Progress | null | undefined;
}

/** Players' progress on its way to the database, and on its way back. What has not been written beats any row. */
export class PlayerLedger {
  /** An entry stays until its write is confirmed. */
  readonly unwritten = new Map<string, Progress>();
  readonly lookups = new Map<string, Lookup>();
  /** Whether a lookup has been made since `unanswered` was last called. */
  hasNewLookups = false;

  note(player: string, progress: Progress): void {
    this.unwritten.set(player, progress);
    const lookup = this.lookups.get(player);
    if (lookup) lookup.row = progress;
  }

  confirm(written: ReadonlyMap<string, Progress>): void {
    for (const [player, progress] of written) {
      if (this.unwritten.get(player) === progress) this.unwritten.delete(player);
    }
  }

  /** The row if it is known. If not, it will be asked for. */
  find(player: string): Lookup['row'] {
    let lookup = this.lookups.get(player);
    if (!lookup) {
      this.lookups.set(player, (lookup = { player, row: this.unwritten.get(player) }));
      this.hasNewLookups ||= lookup.row === undefined;
    }
    return lookup.row;
  }

  unanswered(): Lookup[] {
    this.hasNewLookups = false;
    return [...this.lookups.values()].filter(({ row }) => row === undefined);
  }

  answer(lookups: Lookup[], rows: (Progress | null)[]): void {
    lookups.forEach((lookup, i) => {
      if (lookup.row === undefined) lookup.row = rows[i];
    });
  }
}
