import type { Memory, Table } from '../base/memory.ts';

const VERSION = 0;
const LENGTH = 1;

/** The most JSON text that all published values may come to, in code units. */
export const MAX_PUBLISHED_LENGTH = 1 << 20;

/** The values that the host has published for scripts and conditions, as JSON that each thread parses when it changes. */
export class Published {
  /** On the main thread: the length of every `[key, value]` with its comma, and whether threads have yet to be told. */
  used = 0;
  isStale = false;
  private readonly memory: Memory;
  private readonly table: Table<{ units: Uint16ArrayConstructor }>;
  private values = new Map<string, unknown>();
  private version = 0;

  constructor(memory: Memory) {
    this.memory = memory;
    this.table = memory.table('published', { units: Uint16Array }, MAX_PUBLISHED_LENGTH + 2);
  }

  /** `json` is a list of `[key, value]`. */
  replace(json: string): void {
    this.memory.reserve(this.table, json.length);
    for (let i = 0; i < json.length; i++) this.table.units[i] = json.charCodeAt(i);
    this.table.header[LENGTH] = json.length;
    this.table.header[VERSION]++;
    this.used = json === '[]' ? 0 : json.length - 1;
    this.isStale = false;
  }

  /** Values are frozen: one thread's changes to its copy would not reach the others. */
  get(key: string): unknown {
    const { header, units } = this.table;
    if (this.version !== header[VERSION]) {
      const json = Buffer.from(units.buffer, units.byteOffset, header[LENGTH] * 2).toString('utf16le');
      this.values = new Map(JSON.parse(json, (_, value: unknown) => Object.freeze(value)) as [string, unknown][]);
      this.version = header[VERSION];
    }
    return this.values.get(key);
  }
}
