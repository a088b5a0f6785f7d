/** Who has whom as a target. It follows from the creatures' records, so it is neither saved nor hashed. */
export class Attackers {
  private readonly byTarget = new Map<number, Set<number>>();

  /** Ids, in an order that means nothing. */
  of(target: number): Iterable<number> {
    return this.byTarget.get(target) ?? NOBODY;
  }

  add(target: number, id: number): void {
    if (!this.byTarget.get(target)?.add(id)) this.byTarget.set(target, new Set([id]));
  }

  delete(target: number, id: number): void {
    const ids = this.byTarget.get(target);
    if (ids?.delete(id) && ids.size === 0) this.byTarget.delete(target);
  }
}

const NOBODY: readonly number[] = [];
