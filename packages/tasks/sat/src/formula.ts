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
const commonByKey = new Map<number, Clause>();
const commonByText = new Map<string, Clause>();
const MAX_COMMON_VARIABLE = 15;

export function clauseOf(literals: Literals): Clause {
  if (literals.length > 3) return makeClause(literals);
  let key = 0;
  for (const literal of literals) {
    if (Math.abs(literal) > MAX_COMMON_VARIABLE) return makeClause(literals);
    key = 32 * key + 16 + literal;
  }
  let clause = commonByKey.get(key);
  if (!clause) {
    clause = makeClause([...literals]);
    commonByKey.set(key, clause);
    commonByText.set(clause.text, clause);
  }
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
  let text = clauses[0]!.text;
  for (let i = 1; i < clauses.length; i++) text += ` & ${clauses[i]!.text}`;
  return text;
}

function readClause(text: string): Literals {
  const bare = text.startsWith("(") && text.endsWith(")") ? text.slice(1, -1) : text;
  return bare.split("|").map((word) => {
    const literal = readLiteral(word.trim());
    if (literal !== undefined) return literal;
    throw new InputError(`Expected a literal such as v1 or !v2, but found ${quote(word.trim())}.`);
  });
}

/** Reads `!v2 | v4 & v1`, or the same with each clause in parentheses. */
export function readFormula(text: string): Literals[] {
  return text.split("&").map((part) => {
    const clause = part.trim();
    // The empty clause is shown as F, but no formula that is posed may hold it.
    const known = commonByText.get(clause)?.literals;
    return known?.length ? known : readClause(clause);
  });
}

/** Sorted upward. */
export function variablesOf(clauses: readonly Literals[]): number[] {
  // Those below 31 are bits of one word, which spares most formulas a set and a sort.
  let low = 0;
  const high: number[] = [];
  for (const clause of clauses) {
    for (const literal of clause) {
      const variable = Math.abs(literal);
      if (variable < 31) low |= 1 << variable;
      else high.push(variable);
    }
  }
  const variables: number[] = [];
  for (let variable = 1; low >> variable; variable++) if ((low >> variable) & 1) variables.push(variable);
  return high.length === 0 ? variables : variables.concat([...new Set(high)].sort((a, b) => a - b));
}
