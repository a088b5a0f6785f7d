import {
  append,
  applyChange,
  applyChanges,
  type Change,
  type Levels,
  type PlayerProgress,
  withoutRepeat,
} from '../../database/changes.ts';

export type PlayerChanges = Map<string, readonly Change[]>;

/** `row` is the stored row with all unwritten changes applied: undefined until it is known, and null for none. */
export interface Lookup {
  readonly player: string;
  row: PlayerProgress | null | undefined;
}

/**
 * Players' progress on its way to the database, and on its way back. A row is always read before any change that was
 * noted since it was asked for is sent, so no change is counted twice.
 */
export class PlayerLedger {
  /** Those who have changes that the database has not confirmed. Each has a lookup. */
  readonly unwritten = new Set<string>();
  /** The changes of the write that is under way, and those since. */
  sealed: PlayerChanges = new Map();
  open: PlayerChanges = new Map();
  /** Whether a lookup has been made since `unanswered` was last called. */
  hasNewLookups = false;
  private readonly lookups = new Map<string, Lookup>();
  private readonly unread = new Set<Lookup>();
  /** Those whose row a join may want. Other lookups last only until the player's changes are confirmed. */
  private readonly asked = new Set<string>();
  private readonly levels: () => Levels;

  constructor(levels: () => Levels) {
    this.levels = levels;
  }

  note(player: string, given: Change): void {
    let lookup = this.lookups.get(player);
    if (!lookup && 'gain' in given) this.lookups.set(player, (lookup = { player, row: undefined }));
    lookup ??= this.ask(player);
    const { row } = lookup;
    const change = row === undefined ? given : withoutRepeat(given, row);
    const isKnown = 'gain' in change ? !this.unwritten.has(player) : change.experience !== null;
    if (row !== undefined || isKnown) lookup.row = applyChange(row ?? null, change, this.levels());
    this.open.set(player, append(this.open.get(player) ?? [], change));
    this.unwritten.add(player);
  }

  /** For a world that has just opened, and has read the row itself. */
  adopt(player: string, row: PlayerProgress | null, changes: readonly Change[]): void {
    this.lookups.set(player, { player, row });
    for (const change of changes) this.note(player, change);
  }

  seal(): PlayerChanges {
    this.sealed = this.open;
    this.open = new Map();
    return this.sealed;
  }

  confirm(): void {
    for (const player of this.sealed.keys()) {
      if (this.open.has(player)) continue;
      this.unwritten.delete(player);
      if (!this.asked.has(player)) this.lookups.delete(player);
    }
    this.sealed = new Map();
  }

  /** The row if it is known. If not, it will be asked for. */
  find(player: string): Lookup['row'] {
    this.asked.add(player);
    return (this.lookups.get(player) ?? this.ask(player)).row;
  }

  /** The join that wanted this row has had it, and has left a change. */
  settle(player: string): void {
    this.asked.delete(player);
  }

  /** Another world may change a row, so none is remembered for longer than it is needed. */
  forget(isNeeded: (player: string) => boolean): void {
    for (const player of this.asked) {
      if (isNeeded(player)) continue;
      this.asked.delete(player);
      if (this.unwritten.has(player)) continue;
      this.unread.delete(this.lookups.get(player)!);
      this.lookups.delete(player);
    }
  }

  clear(): void {
    for (const each of [this.unwritten, this.open, this.lookups, this.unread, this.asked]) each.clear();
  }

  unanswered(): Lookup[] {
    this.hasNewLookups = false;
    return [...this.unread];
  }

  answer(lookups: Lookup[], rows: (PlayerProgress | null)[]): void {
    lookups.forEach((lookup, i) => {
      if (!this.unread.delete(lookup)) return;
      const { player } = lookup;
      const oldest = this.sealed.has(player) ? this.sealed : this.open;
      const [first, ...rest] = oldest.get(player) ?? [];
      if (first) oldest.set(player, [withoutRepeat(first, rows[i]), ...rest]);
      const changes = [...(this.sealed.get(player) ?? []), ...(this.open.get(player) ?? [])];
      if (lookup.row === undefined) lookup.row = applyChanges(rows[i], changes, this.levels());
    });
  }

  private ask(player: string): Lookup {
    const lookup: Lookup = { player, row: undefined };
    this.lookups.set(player, lookup);
    this.unread.add(lookup);
    this.hasNewLookups = true;
    return lookup;
  }
}
