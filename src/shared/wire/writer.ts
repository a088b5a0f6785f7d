/** The most that a whole number takes. */
export const MAX_NUMBER_BYTES = 8;

/** Builds bytes in a thread's own memory. `byte`, `number` and `signed` trust that `expect` has made room. */
export class ByteWriter {
  end = 0;
  bytes = new Uint8Array(4096);
  words = new Int32Array(this.bytes.buffer);
  view = new DataView(this.bytes.buffer);

  expect(length: number): void {
    if (this.end + length <= this.bytes.length) return;
    const larger = new Uint8Array(((this.end + length + 3) * 2) & ~3);
    larger.set(this.bytes);
    this.bytes = larger;
    this.words = new Int32Array(larger.buffer);
    this.view = new DataView(larger.buffer);
  }

  byte(value: number): void {
    this.bytes[this.end++] = value;
  }

  /** A whole number from 0 to 2^54, seven bits to a byte, lowest first. */
  number(value: number): void {
    let rest = value;
    for (; rest > 0x3fff_ffff; rest = Math.floor(rest / 128)) this.byte((rest % 128) | 128);
    this.small(rest | 0);
  }

  /** Of at most 29 bits. 0, -1, 1, -2 are written as 0, 1, 2, 3. */
  signed(value: number): void {
    this.small((value << 1) ^ (value >> 31));
  }

  private small(value: number): void {
    const { bytes } = this;
    let { end } = this;
    let rest = value;
    for (; rest > 127; rest >>= 7) bytes[end++] = rest | 128;
    bytes[end] = rest;
    this.end = end + 1;
  }

  /** Null, an id or a text. It leaves room for a few more numbers. */
  value(value: string | number | null): void {
    const length = typeof value === 'string' ? value.length : 0;
    this.expect(length * 3 + 16 * MAX_NUMBER_BYTES);
    this.number(value === null ? 0 : typeof value === 'number' ? value * 2 + 2 : length * 2 + 1);
    for (let i = 0; i < length; i++) this.small((value as string).charCodeAt(i));
  }

  /** A text that is already in memory as code units. */
  units(from: Uint16Array, at: number, length: number): void {
    this.expect(length * 3 + 16 * MAX_NUMBER_BYTES);
    this.small(length * 2 + 1);
    for (let i = at; i < at + length; i++) this.small(from[i]);
  }

  /** Copies `length` bytes that start on a word. */
  copy(from: Int32Array, firstWord: number, length: number): void {
    this.expect(length + 4);
    const { view, end } = this;
    for (let i = 0; i < length; i += 4) view.setInt32(end + i, from[firstWord + (i >> 2)], true);
    this.end = end + length;
  }
}
