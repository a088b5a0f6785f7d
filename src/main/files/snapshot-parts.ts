/** A snapshot is a list of named parts. Each is some JSON, and columns of numbers that are found by name. */
import { storedName } from '../../shared/tables/stored-names.ts';

export type Column = Float64Array | Float32Array | Int32Array | Int16Array | Uint16Array | Uint8Array;
export type Columns = Record<string, Column>;

export interface Part<Data = unknown> {
  name: string;
  data: Data;
  columns: Columns;
}

/** Gives the parts of one name, in the order written. */
export type PartReader = <Data>(name: string) => Iterable<Part<Data>>;

const ITEMS_PER_PART = 2000;

/** Splits a list, so that no part takes long to encode. `describe` runs only then, so it may read nothing that changes. */
export function* listParts<Item>(
  name: string,
  items: readonly Item[],
  describe: (item: Item) => unknown = (item) => item,
): Generator<Part> {
  for (let from = 0; from < items.length; from += ITEMS_PER_PART) {
    yield { name, data: items.slice(from, from + ITEMS_PER_PART).map(describe), columns: {} };
  }
}

export function* listOf<Item>(read: PartReader, name: string): Generator<Item> {
  for (const { data } of read<Item[]>(name)) yield* data;
}

export function onlyPart<Data>(read: PartReader, name: string): Part<Data> {
  const [part] = read<Data>(name);
  if (!part) throw new Error(`it has no ${name}`);
  return part;
}

export function copyColumns<Name extends string>(table: Record<Name, Column>, names: readonly Name[]): Columns {
  return Object.fromEntries(names.map((name) => [storedName(name), table[name].slice()]));
}

/** A column that was not saved keeps the value that it has. */
export function copyRow(saved: Columns, from: number, table: object, to: number, names: readonly string[]): void {
  for (const name of names) {
    const column = saved[storedName(name)];
    if (column) (table as Columns)[name][to] = column[from];
  }
}
