type ColumnType =
  | Float64ArrayConstructor
  | Int32ArrayConstructor
  | Int16ArrayConstructor
  | Uint16ArrayConstructor
  | Uint8ArrayConstructor;

export type Columns = Record<string, ColumnType>;

/** One typed array for each column, all `rows` long, and a few integers for the table's owner to use. */
export type Table<C extends Columns> = { [Name in keyof C]: C[Name]['prototype'] } & AnyTable;

interface AnyTable {
  rows: number;
  header: Int32Array;
}

export type Buffers = Record<string, SharedArrayBuffer>;

interface Layout {
  buffer: SharedArrayBuffer;
  columns: [name: string, type: ColumnType][];
  rowBytes: number;
  maxRows: number;
  boundBytes: number;
}

const HEADER_BYTES = 64;
// Keeps the same row of different columns out of the same cache set.
const GAP_BYTES = 192;
const ROW_MULTIPLE = 64;
const MAX_BUFFER_BYTES = 0xffff_0000;

function columnOffset(layout: Layout, column: number, rows: number): number {
  let offset = HEADER_BYTES;
  for (let i = 0; i < column; i++) offset += layout.columns[i][1].BYTES_PER_ELEMENT * rows + GAP_BYTES;
  return offset;
}

const bytesFor = (layout: Layout, rows: number): number => columnOffset(layout, layout.columns.length, rows);
const roundRows = (rows: number): number => Math.ceil(rows / ROW_MULTIPLE) * ROW_MULTIPLE;

/**
 * The tables of one world, each in a growable SharedArrayBuffer. A buffer reserves addresses for its limit and takes
 * memory only as it grows, so a worker is handed each buffer once and never holds a stale copy. Views have a fixed
 * length, because length-tracking ones are many times slower; `refresh` renews them.
 */
export class Memory {
  readonly buffers: Buffers;
  private readonly layouts = new Map<AnyTable, Layout>();

  /** The main thread starts with no buffers; a worker passes those that it was sent. */
  constructor(buffers: Buffers = {}) {
    this.buffers = buffers;
  }

  table<C extends Columns>(name: string, columns: C, maxRows: number): Table<C> {
    const entries = Object.entries(columns);
    const rowBytes = entries.reduce((sum, [, type]) => sum + type.BYTES_PER_ELEMENT, 0);
    const fixedBytes = HEADER_BYTES + GAP_BYTES * entries.length;
    const rows = roundRows(Math.min(maxRows, MAX_BUFFER_BYTES / rowBytes));
    this.buffers[name] ??= new SharedArrayBuffer(fixedBytes, { maxByteLength: fixedBytes + rows * rowBytes });
    const buffer = this.buffers[name];
    const table = { rows: 0, header: new Int32Array(buffer, 0, HEADER_BYTES / 4) };
    const layout = { buffer, columns: entries, rowBytes, maxRows: rows, boundBytes: 0 };
    this.layouts.set(table, layout);
    bind(table, layout);
    return table as Table<C>;
  }

  /**
   * Makes room for `rows` rows; new ones are zero. A table of several columns moves as it grows, so only the main
   * thread may grow one, and not while workers think.
   */
  reserve(table: AnyTable, rows: number): void {
    if (rows <= table.rows) return;
    const layout = this.layouts.get(table)!;
    if (rows > layout.maxRows) throw new RangeError(`A table of shared memory cannot hold ${rows} rows`);
    const oldBytes = layout.buffer.byteLength;
    const newRows = Math.min(layout.maxRows, roundRows(Math.max(rows, table.rows * 1.25)));
    layout.buffer.grow(bytesFor(layout, newRows));
    const bytes = new Uint8Array(layout.buffer, 0, layout.buffer.byteLength);
    for (let column = layout.columns.length - 1; column >= 0; column--) {
      const size = layout.columns[column][1].BYTES_PER_ELEMENT * table.rows;
      const from = columnOffset(layout, column, table.rows);
      const to = columnOffset(layout, column, newRows);
      if (column > 0) bytes.copyWithin(to, from, from + size);
      bytes.fill(0, to + size, Math.min(oldBytes, columnOffset(layout, column + 1, newRows)));
    }
    bind(table, layout);
  }

  /** Catches up with the tables that another thread has grown. */
  refresh(): void {
    for (const [table, layout] of this.layouts) {
      if (layout.buffer.byteLength !== layout.boundBytes) bind(table, layout);
    }
  }

  get bytes(): number {
    return Object.values(this.buffers).reduce((sum, buffer) => sum + buffer.byteLength, 0);
  }
}

function bind(table: AnyTable, layout: Layout): void {
  layout.boundBytes = layout.buffer.byteLength;
  table.rows = ((layout.boundBytes - bytesFor(layout, 0)) / layout.rowBytes) | 0;
  layout.columns.forEach(([name, Type], column) => {
    const value = new (Type as Int32ArrayConstructor)(
      layout.buffer,
      columnOffset(layout, column, table.rows),
      table.rows,
    );
    // Assigning many computed keys would turn the table into a slow dictionary.
    Object.defineProperty(table, name, { value, writable: true, enumerable: true, configurable: true });
  });
}
