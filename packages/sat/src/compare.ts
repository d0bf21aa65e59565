import { type Clause, showLiteral } from "./formula.ts";

/** One text for every order and repetition of a clause's literals. */
function keyOf(literals: string[]): string {
  return literals.length === 1 ? literals[0]! : [...new Set(literals)].sort().join(" ");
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

/** Compares words with a formula as sets of clauses, each a set of literals. As `SearchRules.mismatch`. */
export function findMismatch(formula: readonly Clause[], words: readonly string[]): number | undefined {
  const clauses = formula.map((clause) => clause.literals.map(showLiteral));
  const keys = new Set(clauses.map(keyOf));
  const seen = new Set<string>();
  for (let start = 0; start < words.length;) {
    const literals = [words[start]!];
    let end = start + 1;
    for (; words[end] === "|" && end + 1 < words.length; end += 2) literals.push(words[end + 1]!);
    const key = keyOf(literals);
    if (!keys.has(key) || (end < words.length && words[end] !== "&")) {
      return faultInClause(clauses, words, start);
    }
    seen.add(key);
    if (end === words.length && seen.size === keys.size) return undefined;
    start = end + 1;
  }
  return words.length;
}
