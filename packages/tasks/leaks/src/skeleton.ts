/** A text's skeleton is its letters and digits alone, in lower case. Copies that were retyped or wrapped keep it. */

const BASE = 0x9e3779b1;
const Kind = {
  Gap: 1,
  InWord: 2,
  /** Of a script that puts no spaces between words. */
  OwnWord: 3,
};

const kinds = new Uint8Array(0x10000);

function kindOf(code: number): number {
  const character = String.fromCharCode(code);
  if (!/[\p{L}\p{N}\p{M}\p{Cs}]/u.test(character)) return (kinds[code] = Kind.Gap);
  const isUnspaced = (code >= 0x2e80 && code < 0xa000) || (code >= 0xe00 && code < 0xf00);
  return (kinds[code] = isUnspaced ? Kind.OwnWord : Kind.InWord);
}

export const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

/** `BASE` to the power of a stretch's length, which `Skeleton.hash` needs. */
export function powerOf(length: number): number {
  let power = 1;
  for (let i = 0; i < length; i++) power = Math.imul(power, BASE);
  return power;
}

/** Reads one text after another into the same buffers, since there may be millions. */
export class Skeleton {
  /** The text as it was read, folded. */
  text = "";
  length = 0;
  words = 0;
  /** Where each of the skeleton's characters stands in `text`. */
  offsets = new Int32Array(0);
  /** Where each word begins in the skeleton. */
  wordStarts = new Int32Array(0);
  private prefixHashes = new Int32Array(1);

  read(original: string): this {
    const text = (this.text = folded(original));
    if (text.length > this.offsets.length) {
      this.offsets = new Int32Array(text.length * 2);
      this.wordStarts = new Int32Array(text.length * 2);
      this.prefixHashes = new Int32Array(text.length * 2 + 1);
    }
    const { offsets, wordStarts, prefixHashes } = this;
    let [length, words, hash, before] = [0, 0, 0, Kind.Gap];
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const kind: number = kinds[code] || kindOf(code);
      if (kind !== Kind.Gap) {
        if (kind !== Kind.InWord || before !== Kind.InWord) wordStarts[words++] = length;
        offsets[length++] = at;
        prefixHashes[length] = hash = (Math.imul(hash, BASE) + code) | 0;
      }
      before = kind;
    }
    this.length = length;
    this.words = words;
    return this;
  }

  /** Of a stretch of the skeleton. It has 30 bits, so that it is a small integer to the engine. */
  hash(start: number, length: number, power: number): number {
    const raw = this.prefixHashes[start + length]! - Math.imul(this.prefixHashes[start]!, power);
    return Math.imul(raw, BASE) >>> 2;
  }

  /** What stands before the skeleton's character at `place`, back to the one before it. */
  gapBefore(place: number): string {
    const from = place === 0 ? 0 : this.offsets[place - 1]! + 1;
    return this.text.slice(from, place < this.length ? this.offsets[place] : undefined);
  }

  at(place: number): string {
    return place >= 0 && place < this.length ? this.text[this.offsets[place]!]! : "";
  }

  endsWord(place: number): boolean {
    if (place === this.length || this.offsets[place]! - this.offsets[place - 1]! > 1) return true;
    return [place - 1, place].some((each) => kinds[this.at(each).charCodeAt(0)] === Kind.OwnWord);
  }
}
