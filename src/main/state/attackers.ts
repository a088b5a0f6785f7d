/**
 * Who has whom as a target: a creature by its id, and a player by its `life`, as a negative number. It follows from the
 * creatures' records, so it is neither saved nor hashed.
 */
export class Attackers {
  private readonly byTarget = new Map<number, number[]>();

  /** Ids, by rank. */
  of(target: number): readonly number[] {
    return this.byTarget.get(target) ?? NOBODY;
  }

  /** Returns its rank. */
  add(target: number, id: number): number {
    const ids = this.byTarget.get(target);
    if (ids) return ids.push(id) - 1;
    this.byTarget.set(target, [id]);
    return 0;
  }

  /** The last attacker takes the rank that is left free. Returns its id, or 0 if it is the one that has gone. */
  delete(target: number, rank: number): number {
    const ids = this.byTarget.get(target);
    if (!ids) return 0;
    const last = ids.pop()!;
    if (ids.length === 0) this.byTarget.delete(target);
    return rank < ids.length ? (ids[rank] = last) : 0;
  }

  clear(target: number): void {
    this.byTarget.delete(target);
  }
}

const NOBODY: readonly number[] = [];
