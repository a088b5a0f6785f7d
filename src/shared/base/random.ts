/** Why a number is drawn. Part of its address, so a value here may never change. */
export const Purpose = {
  birth: 1,
  roam: 2,
  spawnPoint: 3,
  marker: 4,
  beaconRound: 5,
  beaconWait: 6,
  chunkTraits: 7,
  worldSpawn: 8,
  loot: 9,
  script: 10,
  rest: 11,
  follow: 12,
  movementMode: 31,
  room: 17,
  spawnPool: 20,
  damage: 21,
} as const;

/** The two words that the user's seed becomes. */
export type SeedKeys = readonly [number, number];

export function mix(word: number): number {
  let h = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  h = Math.imul(h ^ (h >>> 15), 0x735a2d97);
  return h ^ (h >>> 15);
}

/** A 52-bit number for a name, to stand as the "who" of a draw. */
export function nameKey(name: string): number {
  let low = 0x2545f491;
  let high = name.length;
  for (let i = 0; i < name.length; i++) {
    low = mix(low ^ name.charCodeAt(i));
    high = mix(high + low);
  }
  return (high >>> 12) * 0x1_0000_0000 + (low >>> 0);
}

/** Addressed random numbers: the nth draw after `at` is a function of the seed, that address and n alone. */
export class Dice {
  private readonly keys: Int32Array;
  // Words in a typed array are never boxed, whatever the size of the engine's small integers.
  private readonly words = new Int32Array(2);

  constructor(keys: SeedKeys) {
    this.keys = Int32Array.from(keys);
  }

  at(tick: number, who: number, purpose: number): this {
    const first = mix(this.keys[0] ^ who);
    const second = mix(this.keys[1] ^ tick ^ mix((who / 0x1_0000_0000) ^ (purpose << 24)));
    this.words[0] = mix(first + second);
    this.words[1] = mix(first ^ (second + 0x68e31da4));
    return this;
  }

  /** Thirty random bits. */
  bits(): number {
    const { words } = this;
    words[0] += 0x3c6ef35f;
    return mix(mix(words[0]) ^ words[1]) >>> 2;
  }

  /** From 0 up to, but not including, 1. */
  unit(): number {
    return this.bits() / 0x4000_0000;
  }

  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.unit() * (max - min + 1));
  }

  /** An index, in proportion to its weight; -1 if all weights are 0. */
  weighted(weights: readonly number[]): number {
    let left = this.unit() * weights.reduce((sum, weight) => sum + weight, 0);
    let chosen = -1;
    for (let i = 0; i < weights.length && left >= 0; i++) {
      if (weights[i] <= 0) continue;
      chosen = i;
      left -= weights[i];
    }
    return chosen;
  }
}
