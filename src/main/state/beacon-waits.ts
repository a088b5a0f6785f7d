import { distanceSquared, type Located } from '../../shared/base/geometry.ts';

/** The rest of the wait of an automatic beacon that has gone. */
export interface BeaconWait extends Located {
  rule: string;
  untilTick: number;
}

const CELL = 128;
const FIRST_SWEEP = 64;
const cellOf = (value: number): number => Math.floor(value / CELL);

/** The next beacon of a rule in a place takes up its wait, so that going away and coming back skips nothing. */
export class BeaconWaits {
  private readonly byCell = new Map<string, BeaconWait[]>();
  private count = 0;
  private sweepAt = FIRST_SWEEP;

  add(wait: BeaconWait, tick: number): void {
    if (wait.untilTick <= tick) return;
    if (this.count >= this.sweepAt) this.sweep(tick);
    const key = `${cellOf(wait.x)},${cellOf(wait.z)}`;
    const isReplaced = (old: BeaconWait): boolean =>
      old.rule === wait.rule && distanceSquared(old, wait) === 0 && old.untilTick <= wait.untilTick;
    const before = this.byCell.get(key) ?? [];
    const after = before.filter((old) => !isReplaced(old)).concat(wait);
    this.byCell.set(key, after);
    this.count += after.length - before.length;
  }

  /** When the last wait of this rule within `radius` ends, which may be past. */
  endNear(rule: string, at: Located, radius: number): number {
    let end = 0;
    for (const waits of this.cellsNear(at, radius)) {
      for (const wait of waits) {
        if (wait.rule === rule && distanceSquared(wait, at) <= radius * radius) end = Math.max(end, wait.untilTick);
      }
    }
    return end;
  }

  /** Those that are not over, in an order that means nothing. */
  list(tick: number): BeaconWait[] {
    return [...this.byCell.values()].flat().filter(({ untilTick }) => untilTick > tick);
  }

  private cellsNear({ x, z }: Located, radius: number): Iterable<BeaconWait[]> {
    const side = (2 * radius) / CELL + 1;
    if (side * side >= this.byCell.size) return this.byCell.values();
    const cells: BeaconWait[][] = [];
    for (let i = cellOf(x - radius); i <= cellOf(x + radius); i++) {
      for (let j = cellOf(z - radius); j <= cellOf(z + radius); j++) cells.push(this.byCell.get(`${i},${j}`) ?? []);
    }
    return cells;
  }

  private sweep(tick: number): void {
    const waits = this.list(tick);
    this.byCell.clear();
    this.count = 0;
    this.sweepAt = Math.max(FIRST_SWEEP, waits.length * 2);
    for (const wait of waits) this.add(wait, tick);
  }
}
