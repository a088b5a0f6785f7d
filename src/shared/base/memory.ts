type ColumnType =
  | Float64ArrayConstructor
  | Float32ArrayConstructor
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
  name: string;
  table: AnyTable;
  buffer: SharedArrayBuffer;
  columns: [name: string, type: ColumnType][];
  rowBytes: number;
  maxRows: number;
  boundBytes: number;
  /** The memory's `version` when the table last changed buffers. */
  version: number;
}

const HEADER_BYTES = 64;
const HEADERS_PER_BUFFER = 64;
// Keeps the same row of different columns out of the same cache set.
const GAP_BYTES = 192;
const ROW_MULTIPLE = 64;
const MAX_BUFFER_BYTES = 0xffff_0000;
/** A table past this size grows in place. Copying it would leave too much garbage behind. */
const MAX_COPIED_BYTES = 1 << 20;
/** A growable buffer takes two of the 65,530 mappings that Linux allows a process. Past this many, tables are copied. */
const MAX_GROWABLE_BUFFERS = 12_000;

const EMPTY = new SharedArrayBuffer(0);
const EMPTY_COLUMNS = new Map<ColumnType, ArrayBufferView>();

let growableBuffers = 0;
const collected = new FinalizationRegistry(() => growableBuffers--);

function columnOffset(layout: Layout, column: number, rows: number): number {
  let offset = 0;
  for (let i = 0; i < column; i++) offset += layout.columns[i][1].BYTES_PER_ELEMENT * rows + GAP_BYTES;
  return offset;
}

const bytesFor = (layout: Layout, rows: number): number => columnOffset(layout, layout.columns.length, rows);
const roundRows = (rows: number): number => Math.ceil(rows / ROW_MULTIPLE) * ROW_MULTIPLE;

/**
 * The tables of one world. An empty table has no buffer. A small one has a plain SharedArrayBuffer, and moves to a
 * larger one as it grows. A large one has a growable buffer, which reserves addresses for the table's limit.
 *
 * So a column is stale after `reserve`, and must be read from its table again. A `header` never moves. Views have a
 * fixed length, because length-tracking ones are many times slower.
 */
export class Memory {
  readonly buffers: Buffers;
  /** Goes up whenever a table changes buffers. */
  version = 0;
  /** A worker sets this, to hand the main thread each new buffer before anything is written there. */
  onMove: ((moved: Buffers) => void) | null = null;
  private readonly layouts = new Map<AnyTable, Layout>();
  private readonly byName = new Map<string, Layout>();
  private readonly growable: Layout[] = [];

  /** The main thread starts with no buffers; a worker passes those that it was sent. */
  constructor(buffers: Buffers = {}) {
    this.buffers = { ...buffers };
  }

  /** Every thread must declare the same tables in the same order. */
  table<C extends Columns>(name: string, columns: C, maxRows: number): Table<C> {
    const entries = Object.entries(columns);
    const rowBytes = entries.reduce((sum, [, type]) => sum + type.BYTES_PER_ELEMENT, 0);
    const table = { rows: 0, header: this.nextHeader() };
    const rows = roundRows(Math.min(maxRows, MAX_BUFFER_BYTES / rowBytes));
    const layout = { name, table, buffer: EMPTY, columns: entries, rowBytes, maxRows: rows, boundBytes: 0, version: 0 };
    this.layouts.set(table, layout);
    this.byName.set(name, layout);
    if (name in this.buffers) this.move(layout, this.buffers[name]);
    else bind(layout);
    return table as Table<C>;
  }

  /**
   * Makes room for `rows` rows; new ones are zero. While jobs run, a thread may grow only a table of one column that
   * no other is using.
   */
  reserve(table: AnyTable, rows: number): void {
    if (rows <= table.rows) return;
    const layout = this.layouts.get(table)!;
    if (rows > layout.maxRows) throw new RangeError(`A table of shared memory cannot hold ${rows} rows`);
    const isGrowable = layout.buffer.growable;
    const newRows = Math.min(layout.maxRows, roundRows(Math.max(rows, table.rows * (isGrowable ? 1.25 : 2))));
    if (isGrowable) return growInPlace(layout, newRows);
    const buffer = largerCopy(layout, newRows);
    this.onMove?.({ [layout.name]: buffer });
    this.move(layout, buffer);
  }

  maxRowsOf(table: AnyTable): number {
    return this.layouts.get(table)!.maxRows;
  }

  /** The buffers that a thread lacks if it last caught up at this `version`. */
  movedSince(version: number): Buffers | null {
    if (version === this.version) return null;
    const moved: Buffers = {};
    for (const layout of this.layouts.values()) if (layout.version > version) moved[layout.name] = layout.buffer;
    return moved;
  }

  /** Takes the buffers that another thread has moved tables to. Tables only grow, so one that is no larger is old. */
  adopt(moved: Buffers): void {
    for (const [name, buffer] of Object.entries(moved)) {
      const layout = this.byName.get(name)!;
      if (buffer.byteLength > layout.buffer.byteLength) this.move(layout, buffer);
    }
  }

  /** Catches up with the tables that another thread has grown in place. */
  refresh(): void {
    for (const layout of this.growable) if (layout.buffer.byteLength !== layout.boundBytes) bind(layout);
  }

  get bytes(): number {
    return Object.values(this.buffers).reduce((sum, buffer) => sum + buffer.byteLength, 0);
  }

  private nextHeader(): Int32Array {
    const { size } = this.layouts;
    const name = `headers${Math.floor(size / HEADERS_PER_BUFFER)}`;
    this.buffers[name] ??= new SharedArrayBuffer(HEADERS_PER_BUFFER * HEADER_BYTES);
    return new Int32Array(this.buffers[name], (size % HEADERS_PER_BUFFER) * HEADER_BYTES, HEADER_BYTES / 4);
  }

  private move(layout: Layout, buffer: SharedArrayBuffer): void {
    if (buffer.growable && !layout.buffer.growable) this.growable.push(layout);
    this.buffers[layout.name] = layout.buffer = buffer;
    layout.version = ++this.version;
    bind(layout);
  }
}

function allocate(bytes: number, maxByteLength: number): SharedArrayBuffer {
  if (bytes <= MAX_COPIED_BYTES || growableBuffers >= MAX_GROWABLE_BUFFERS) return new SharedArrayBuffer(bytes);
  const buffer = new SharedArrayBuffer(bytes, { maxByteLength });
  growableBuffers++;
  collected.register(buffer, null);
  return buffer;
}

function largerCopy(layout: Layout, newRows: number): SharedArrayBuffer {
  const { rows } = layout.table;
  const buffer = allocate(bytesFor(layout, newRows), bytesFor(layout, layout.maxRows));
  if (rows === 0) return buffer;
  layout.columns.forEach(([, Type], column) => {
    const size = Type.BYTES_PER_ELEMENT * rows;
    const old = new Uint8Array(layout.buffer, columnOffset(layout, column, rows), size);
    new Uint8Array(buffer, columnOffset(layout, column, newRows), size).set(old);
  });
  return buffer;
}

function growInPlace(layout: Layout, newRows: number): void {
  const { rows } = layout.table;
  const oldBytes = layout.buffer.byteLength;
  layout.buffer.grow(bytesFor(layout, newRows));
  const bytes = new Uint8Array(layout.buffer, 0, layout.buffer.byteLength);
  for (let column = layout.columns.length - 1; column >= 0; column--) {
    const size = layout.columns[column][1].BYTES_PER_ELEMENT * rows;
    const from = columnOffset(layout, column, rows);
    const to = columnOffset(layout, column, newRows);
    if (column > 0) bytes.copyWithin(to, from, from + size);
    bytes.fill(0, to + size, Math.min(oldBytes, columnOffset(layout, column + 1, newRows)));
  }
  bind(layout);
}

function bind(layout: Layout): void {
  const { table, buffer } = layout;
  layout.boundBytes = buffer.byteLength;
  table.rows = buffer === EMPTY ? 0 : ((layout.boundBytes - bytesFor(layout, 0)) / layout.rowBytes) | 0;
  layout.columns.forEach(([name, type], column) => {
    const Type = type as Int32ArrayConstructor;
    if (!EMPTY_COLUMNS.has(type)) EMPTY_COLUMNS.set(type, new Type(EMPTY));
    const value =
      buffer === EMPTY
        ? EMPTY_COLUMNS.get(type)
        : new Type(buffer, columnOffset(layout, column, table.rows), table.rows);
    // Assigning many computed keys would turn the table into a slow dictionary.
    Object.defineProperty(table, name, { value, writable: true, enumerable: true, configurable: true });
  });
}
