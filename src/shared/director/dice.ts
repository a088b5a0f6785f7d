// Only this algorithm is imported: the package's root would bring a crypto shim into a browser bundle.
// @ts-expect-error -- the package's types describe its root alone.
import untypedAlea from 'seedrandom/lib/alea.js';
import type { Area, Point } from './geometry.ts';
import type { SpawnRequest } from './types.ts';

const alea = untypedAlea as (seed: string) => () => number;
const WORDS = 0x1_0000_0000;

function mix(state: number, value: number): number {
  let word = ((state ^ value) + 0x9e3779b9) | 0;
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

/** The `index`th number in [0, 1) of the sequence that `key` names. */
function fraction(key: number, index: number): number {
  return (mix(key, index) >>> 0) / WORDS;
}

/** The number that stands for a site's id in its samples. */
export function saltOf(id: string): number {
  let salt = 0;
  for (let i = 0; i < id.length; i++) salt = mix(salt, id.charCodeAt(i));
  return salt;
}

/** The randomness of one request: one generator, from the seed, the tick and the key alone. */
export class Dice {
  /** The next number in [0, 1). */
  readonly roll: () => number;
  readonly #sampleKey: number;

  constructor(seed: string, { tick, key }: SpawnRequest) {
    // The length marks where the seed ends, so no two triples join to the same text.
    this.roll = alea(`${seed.length}:${seed}:${tick}:${key}`);
    this.#sampleKey = (this.roll() * WORDS) | 0;
  }

  /**
   * An area's `attempt`th uniform sample. Samples are addressed rather than drawn in turn, so that skipping one
   * site never moves the points of another.
   */
  sample({ low, size, round }: Area, salt: number, attempt: number): Point {
    const key = mix(mix(this.#sampleKey, salt), attempt);
    const at = low.slice();
    let draws = 0;
    let squared: number;
    // A sphere is sampled by rejection from its cube. That needs no trigonometry, which differs between machines.
    do {
      squared = 0;
      for (let axis = 0; axis < low.length; axis++) {
        const along = fraction(key, draws++);
        at[axis] = low[axis] + size[axis] * along;
        squared += (along - 0.5) * (along - 0.5);
      }
    } while (round && squared > 0.25);
    return at;
  }
}
