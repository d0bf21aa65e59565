import { InputError, quote } from "@crosstrain/core";

export type Encode = (text: string) => number[];

const ASCII = 128;
const SPACE = 32;
const [DEAD, ROOT] = [0, 1];

/**
 * Encodes ASCII text whose tokens are separated by single spaces. It walks a trie, since cutting a corpus
 * into twenty million strings to look them up costs more than writing it.
 */
export function encoderFor(vocabulary: readonly string[]): Encode {
  const nodes = new Map([["", ROOT]]);
  const edges: [slot: number, node: number][] = [];
  for (const token of vocabulary) {
    for (let end = 1; end <= token.length && token.charCodeAt(end - 1) < ASCII; end++) {
      if (nodes.has(token.slice(0, end))) continue;
      const node = ROOT + nodes.size;
      edges.push([nodes.get(token.slice(0, end - 1))! * ASCII + token.charCodeAt(end - 1), node]);
      nodes.set(token.slice(0, end), node);
    }
  }
  const next = new Int32Array((ROOT + nodes.size) * ASCII);
  for (const [slot, node] of edges) next[slot] = node;
  const idAt = new Int32Array(ROOT + nodes.size).fill(-1);
  for (const [id, token] of vocabulary.entries()) if (nodes.has(token)) idAt[nodes.get(token)!] = id;

  return (text) => {
    const ids: number[] = [];
    for (let at = 0, node = ROOT; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : SPACE;
      if (code !== SPACE) {
        node = code < ASCII ? next[node * ASCII + code]! : DEAD;
        continue;
      }
      const id = idAt[node]!;
      if (id < 0)
        throw new InputError(`the token ${quote(text.split(" ")[ids.length]!)} is not in the vocabulary`);
      ids.push(id);
      node = ROOT;
    }
    return ids;
  };
}
