import { hash64, type Hash64 } from "./hash.ts";

const SLOT = 3;

/**
 * Remembers the row at which each key was first seen. It keeps 64-bit hashes in one typed array,
 * since a `Map` of millions of texts would dwarf the rest of a build's memory.
 */
export class FirstSeen {
  /** Each slot holds the two halves of a hash, then the row plus one. */
  private slots = new Uint32Array(1024 * SLOT);
  private size = 0;

  /** The key's earlier row. If it is new, records it at this one and gives undefined. */
  claim(key: string, row: number): number | undefined {
    return this.claimHash(hash64(key), row);
  }

  claimHash(hash: Hash64, row: number): number | undefined {
    const high = hash[0];
    const low = hash[1];
    const at = this.find(high, low);
    const earlier = this.slots[at + 2]!;
    if (earlier !== 0) return earlier - 1;
    this.put(at, high, low, row + 1);
    if (++this.size * SLOT > this.slots.length * 0.75) this.grow();
    return undefined;
  }

  private find(high: number, low: number): number {
    const { slots } = this;
    let at = (low & (slots.length / SLOT - 1)) * SLOT;
    while (slots[at + 2] !== 0 && (slots[at] !== high || slots[at + 1] !== low))
      at = (at + SLOT) % slots.length;
    return at;
  }

  private put(at: number, high: number, low: number, value: number): void {
    this.slots[at] = high;
    this.slots[at + 1] = low;
    this.slots[at + 2] = value;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0)
        this.put(this.find(old[at]!, old[at + 1]!), old[at]!, old[at + 1]!, old[at + 2]!);
    }
  }
}
