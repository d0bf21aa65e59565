import { InputError, quote } from "@crosstrain/core";

/** A variable's number, negative if negated, as in DIMACS. */
export type Literal = number;
/** Sorted by variable, with no literal twice. */
export type Literals = readonly Literal[];

/** A clause with its text, by which clauses are sorted and compared. */
export interface Clause {
  readonly literals: Literals;
  readonly text: string;
}

export function showLiteral(literal: Literal): string {
  return literal < 0 ? `!v${-literal}` : `v${literal}`;
}

const LITERAL = /^!?v[1-9]\d{0,8}$/;

export function readLiteral(word: string): Literal | undefined {
  if (!LITERAL.test(word)) return undefined;
  return word[0] === "!" ? -Number(word.slice(2)) : Number(word.slice(1));
}

const byVariable = (a: Literal, b: Literal): number => Math.abs(a) - Math.abs(b) || a - b;

export function sortLiterals(literals: Literals): Literals {
  const isSorted = literals.every((literal, i) => i === 0 || byVariable(literals[i - 1]!, literal) < 0);
  return isSorted ? literals : [...new Set(literals)].sort(byVariable);
}

export function clauseOf(literals: Literals): Clause {
  let text = literals.length > 0 ? showLiteral(literals[0]!) : "F";
  for (let i = 1; i < literals.length; i++) text += ` | ${showLiteral(literals[i]!)}`;
  return { literals, text };
}

/** Sorts in place by text, and gives each clause once. */
export function sortClauses(clauses: Clause[]): Clause[] {
  clauses.sort((a, b) => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0));
  return clauses.filter((clause, i) => i === 0 || clause.text !== clauses[i - 1]!.text);
}

export function showClauses(clauses: readonly Clause[]): string {
  return clauses.map((clause) => clause.text).join(" & ");
}

/** Reads `!v2 | v4 & v1`, or the same with each clause in parentheses. */
export function readFormula(text: string): Literal[][] {
  return text.split("&").map((part) => {
    const clause = part.trim();
    const bare = clause.startsWith("(") && clause.endsWith(")") ? clause.slice(1, -1) : clause;
    return bare.split("|").map((word) => {
      const literal = readLiteral(word.trim());
      if (literal !== undefined) return literal;
      throw new InputError(`Expected a literal such as v1 or !v2, but found ${quote(word.trim())}.`);
    });
  });
}

/** Sorted upward. */
export function variablesOf(clauses: readonly Literals[]): number[] {
  const variables = new Set<number>();
  for (const clause of clauses) for (const literal of clause) variables.add(Math.abs(literal));
  return [...variables].sort((a, b) => a - b);
}
