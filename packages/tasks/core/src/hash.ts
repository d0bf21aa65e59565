/** Two unsigned 32-bit halves. */
export type Hash64 = readonly [high: number, low: number];

/** Spreads every bit of a 32-bit word over all the others. */
export function scramble(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

/**
 * Not cryptographic: it must run without Node, once for each candidate problem.
 * Ids and splits follow from it, so it can never change.
 */
export function hash64(text: string): Hash64 {
  let high = 0x243f6a88;
  let low = 0x13198a2e;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    high = Math.imul(high ^ code, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ code, 0x27d4eb2f);
    low = (((low << 13) | (low >>> 19)) + high) | 0;
  }
  high = scramble(high ^ scramble(low ^ text.length));
  return [high, scramble(low + high)];
}

/** As `hash64`, for a text's tokens, which are a quarter as many as its characters. */
export function hashTokens(tokens: ArrayLike<number>): Hash64 {
  let high = 0x243f6a88;
  let low = 0x13198a2e;
  for (let i = 0; i < tokens.length; i++) {
    high = Math.imul(high ^ tokens[i]!, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ tokens[i]!, 0x27d4eb2f);
    low = (((low << 13) | (low >>> 19)) + high) | 0;
  }
  high = scramble(high ^ scramble(low ^ tokens.length));
  return [high, scramble(low + high)];
}

const BYTE_HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function wordHex(word: number): string {
  return (
    BYTE_HEX[word >>> 24]! +
    BYTE_HEX[(word >>> 16) & 255]! +
    BYTE_HEX[(word >>> 8) & 255]! +
    BYTE_HEX[word & 255]!
  );
}

/** `hash64` as 16 hexadecimal digits. */
export function hashHex(text: string): string {
  const [high, low] = hash64(text);
  return wordHex(high) + wordHex(low);
}
