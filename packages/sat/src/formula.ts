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

function makeClause(literals: Literals): Clause {
  return { literals, text: literals.length > 0 ? literals.map(showLiteral).join(" | ") : "F" };
}

/** Short clauses of low variables are few, and are met again in every formula, so each is made once. */
const commonClauses = new Map<number, Clause>();
const MAX_COMMON_VARIABLE = 15;

export function clauseOf(literals: Literals): Clause {
  if (literals.length > 3) return makeClause(literals);
  let key = 0;
  for (const literal of literals) {
    if (Math.abs(literal) > MAX_COMMON_VARIABLE) return makeClause(literals);
    key = 32 * key + 16 + literal;
  }
  let clause = commonClauses.get(key);
  if (!clause) commonClauses.set(key, (clause = makeClause([...literals])));
  return clause;
}

const byText = (a: Clause, b: Clause): number => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0);

/** Up to here, insertion is several times as fast as `sort`. */
const MAX_INSERTED = 32;

/** Sorted by text, each once. */
export function sortClauses(clauses: readonly Clause[]): Clause[] {
  const sorted: Clause[] = [];
  for (const clause of clauses.length > MAX_INSERTED ? [...clauses].sort(byText) : clauses) {
    let place = sorted.length;
    while (place > 0 && sorted[place - 1]!.text > clause.text) place--;
    if (place > 0 && sorted[place - 1]!.text === clause.text) continue;
    for (let index = sorted.length; index > place; index--) sorted[index] = sorted[index - 1]!;
    sorted[place] = clause;
  }
  return sorted;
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
