import type { Memory, Table } from '../../shared/base/memory.ts';

type AnyTable = Table<Record<never, never>>;

/** Hands out runs of a shared table's rows, and takes them back for reuse. */
export class RowAllocator {
  private readonly memory: Memory;
  private readonly table: AnyTable;
  /** Free runs, by the power of two that their length is. */
  private readonly free: number[][] = [];
  /** One past the highest row ever handed out. */
  end: number;

  constructor(memory: Memory, table: AnyTable, firstRow = 0) {
    this.memory = memory;
    this.table = table;
    this.end = firstRow;
  }

  /** Whether runs of this length in all can surely be had. Each is rounded up to a power of two. */
  hasRoomFor(length: number): boolean {
    return this.end + length * 2 <= this.memory.maxRowsOf(this.table);
  }

  take(length = 1): number {
    const size = sizeClass(length);
    const reused = this.free[size]?.pop();
    if (reused !== undefined) return reused;
    this.memory.reserve(this.table, this.end + (1 << size));
    this.end += 1 << size;
    return this.end - (1 << size);
  }

  /** The rows are zeroed, so that a job can tell that they are empty. */
  release(row: number, length = 1): void {
    for (const [name, column] of Object.entries(this.table)) {
      if (name !== 'header' && ArrayBuffer.isView(column)) (column as Int32Array).fill(0, row, row + length);
    }
    (this.free[sizeClass(length)] ??= []).push(row);
  }
}

const sizeClass = (length: number): number => 32 - Math.clz32(length - 1);
