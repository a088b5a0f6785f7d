import { mix } from '../../shared/base/random.ts';

const wide = new Float64Array(1);
const halves = new Int32Array(wide.buffer);

/** A 64-bit hash of a list of values, or a sum of such hashes, which does not depend on their order. */
export class Digest {
  private readonly words = Int32Array.of(0x243f6a88, 0x13198a2e);

  number(value: number): this {
    // Adding 0 makes -0 and 0 the same.
    wide[0] = value + 0;
    return this.absorb(halves[0], halves[1]);
  }

  text(value: string): this {
    for (let i = 0; i < value.length; i++) this.absorb(value.charCodeAt(i), i);
    return this.absorb(-1, value.length);
  }

  /** Any plain data. A `Map` or `Set` counts in its own order. */
  data(value: unknown): this {
    const listed = (_: string, part: unknown): unknown =>
      part instanceof Map || part instanceof Set ? [...part] : part;
    return this.text(JSON.stringify(value ?? null, listed));
  }

  digest(other: Digest): this {
    return this.absorb(other.words[0], other.words[1]);
  }

  /** Adds `part` to this sum, and empties it for the next. */
  addAndReset(part: Digest): void {
    const { words } = part.absorb(0, 0);
    this.words[0] += words[0];
    this.words[1] += words[1];
    words[0] = words[1] = 1;
  }

  toString(): string {
    return Array.from(this.words, (word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
  }

  private absorb(low: number, high: number): this {
    const { words } = this;
    const first = mix((words[0] ^ low) + 0x3c6ef372);
    words[1] = mix((words[1] ^ high) + first);
    words[0] = first ^ Math.imul(words[1], 0x2c1b3c6d);
    return this;
  }
}
