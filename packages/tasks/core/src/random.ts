import { hash64, scramble } from "./hash.ts";

/** Both ends are included. */
export type Range = readonly [min: number, max: number];

/** A seeded generator (sfc32) that gives the same numbers in every JavaScript engine. */
export class Random {
  // A typed array keeps the words unboxed.
  private readonly state = new Int32Array(4);

  constructor(high: number, low: number, index: number) {
    const { state } = this;
    state[0] = scramble(high ^ scramble(index));
    state[1] = scramble(low + state[0]);
    state[2] = scramble(state[1] ^ Math.floor(index / 2 ** 32));
    state[3] = low;
    for (let round = 0; round < 4; round++) this.uint32();
  }

  uint32(): number {
    const { state } = this;
    const b = state[1]!;
    const c = state[2]!;
    const result = (state[0]! + b + state[3]!) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    state[3]!++;
    return result >>> 0;
  }

  /** From 0 up to, but not including, 1. */
  float(): number {
    return this.uint32() / 2 ** 32;
  }

  /** Both ends are included. For spans past 2^32, use `bigInt`. */
  int(min: number, max: number): number {
    return min + Math.floor(this.float() * (max - min + 1));
  }

  within(range: Range): number {
    return this.int(range[0], range[1]);
  }

  /** Both ends are included. */
  bigInt(min: bigint, max: bigint): bigint {
    const span = max - min + 1n;
    let value = 0n;
    // A spare word makes the remainder's bias negligible.
    for (let left = span << 32n; left > 0n; left >>= 32n) value = (value << 32n) | BigInt(this.uint32());
    return min + (value % span);
  }

  chance(probability: number): boolean {
    return this.float() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)]!;
  }

  /** Shuffles in place, and returns the same array. */
  shuffle<T>(items: T[]): T[] {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.int(0, i);
      const item = items[i]!;
      items[i] = items[j]!;
      items[j] = item;
    }
    return items;
  }
}

/**
 * One independent generator for each index. Seed, name and index are hashed, not added,
 * so seeds 42 and 43 share nothing.
 */
export function randomStream(seed: number, name: string): (index: number) => Random {
  const [high, low] = hash64(`${seed}/${name}`);
  return (index) => new Random(high, low, index);
}
