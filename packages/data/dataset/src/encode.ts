import { InputError, quote } from "@crosstrain/core";

export type Encode = (text: string) => Uint16Array;

const SPACE = 32;
const [DEAD, ROOT] = [0, 1];
const POOL_TOKENS = 2 ** 15;

/**
 * Encodes text whose tokens are separated by single spaces. It walks a trie over the bytes, since cutting a corpus
 * into twenty million strings to look them up costs more than writing it.
 */
export function encoderFor(vocabulary: readonly string[]): Encode {
  const spellings = vocabulary.map((token) => Buffer.from(token));
  // Only bytes that occur get a column, so that the trie stays in the processor's cache.
  const columnOf = new Uint8Array(256);
  let width = 1;
  for (const byte of [SPACE, ...Buffer.concat(spellings)]) columnOf[byte] ||= width++;

  // A node is the offset of its row. The row's first cell is for unknown bytes, and its last holds the token's id.
  const stride = width + 1;
  const rowOfNode = (): number[] => [DEAD, ROOT * stride, ...Array<number>(width - 2).fill(DEAD), -1];
  const cells = [...rowOfNode(), ...rowOfNode()];
  for (const [id, spelling] of spellings.entries()) {
    if (spelling.includes(SPACE)) continue;
    let node = ROOT * stride;
    for (const byte of spelling) {
      const cell = node + columnOf[byte]!;
      if (cells[cell] === DEAD) cells[cell] = cells.push(...rowOfNode()) - stride;
      node = cells[cell]!;
    }
    cells[node + width] = id;
  }
  const trie = Int32Array.from(cells);

  let bytes = Buffer.allocUnsafe(0);
  let pool = new Uint16Array(0);
  let used = 0;
  return (text) => {
    if (bytes.length <= 3 * text.length) bytes = Buffer.allocUnsafe(6 * text.length + 1);
    const length = bytes.write(text) + 1;
    bytes[length - 1] = SPACE;
    if (used + length > pool.length) [pool, used] = [new Uint16Array(POOL_TOKENS + length), 0];
    const end = walk(trie, columnOf, width, bytes, length, pool, used);
    if (end >= 0) return pool.subarray(used, (used = end));
    const unknown = text.split(" ").find((word) => !vocabulary.includes(word)) ?? text;
    throw new InputError(`the token ${quote(unknown)} is not in the vocabulary`);
  };
}

/** Writes ids from `start` on, and gives their end, or -1. It has no branch, since no processor can guess where words end. */
function walk(
  trie: Int32Array,
  columnOf: Uint8Array,
  width: number,
  bytes: Uint8Array,
  length: number,
  ids: Uint16Array,
  start: number,
): number {
  let end = start;
  let faults = 0;
  for (let at = 0, node = ROOT * (width + 1); at < length; at++) {
    const byte = bytes[at]!;
    const id = trie[node + width]!;
    const ifSpace = ((byte ^ SPACE) - 1) >> 31;
    ids[end] = id;
    faults |= id & ifSpace;
    end = (end - ifSpace) | 0;
    node = trie[node + columnOf[byte]!]!;
  }
  return faults < 0 ? -1 : end;
}
