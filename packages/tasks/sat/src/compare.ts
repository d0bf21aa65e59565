import { type Clause, showLiteral } from "./formula.ts";

/** One text for every order and repetition of a clause's literals, which it sorts in place. */
function keyOf(literals: string[]): string {
  literals.sort();
  let key = literals[0]!;
  for (let i = 1; i < literals.length; i++) if (literals[i] !== literals[i - 1]) key += ` ${literals[i]}`;
  return key;
}

/** The first word, from the start of a clause, after which it can no longer become one of `clauses`. */
function faultInClause(clauses: string[][], words: readonly string[], start: number): number {
  const seen = new Set<string>();
  let candidates = clauses;
  for (let index = start; index < words.length; index += 2) {
    const word = words[index]!;
    if (!seen.has(word)) candidates = candidates.filter((clause) => clause.includes(word));
    seen.add(word);
    if (candidates.length === 0) return index;
    if (words[index + 1] !== "|") return index + 1;
  }
  return words.length;
}

const wordsOf = (clause: Clause): string[] => clause.literals.map(showLiteral);

/** A trace may repeat one state any number of times. */
let last: { formula: readonly Clause[]; keys: Set<string> } | undefined;

function keysOf(formula: readonly Clause[]): Set<string> {
  if (last?.formula !== formula)
    last = { formula, keys: new Set(formula.map((clause) => keyOf(wordsOf(clause)))) };
  return last.keys;
}

/** Compares words with a formula as sets of clauses, each a set of literals. As `SearchRules.mismatch`. */
export function findMismatch(formula: readonly Clause[], words: readonly string[]): number | undefined {
  const keys = keysOf(formula);
  const seen = new Set<string>();
  for (let start = 0; start < words.length;) {
    const literals = [words[start]!];
    let end = start + 1;
    for (; words[end] === "|" && end + 1 < words.length; end += 2) literals.push(words[end + 1]!);
    const key = keyOf(literals);
    if (!keys.has(key) || (end < words.length && words[end] !== "&")) {
      return faultInClause(formula.map(wordsOf), words, start);
    }
    seen.add(key);
    if (end === words.length && seen.size === keys.size) return undefined;
    start = end + 1;
  }
  return words.length;
}
