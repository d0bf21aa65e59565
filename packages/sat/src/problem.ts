import { InputError, type Level, problemId } from "@crosstrain/core";
import { checkBudget, readJsonTruth } from "@crosstrain/dfs";
import { clauseOf, type Literals, showClauses, sortClauses, sortLiterals, variablesOf } from "./formula.ts";

export interface SatProblem {
  /** Signed variable numbers, as in DIMACS. Literals are sorted by variable, and clauses by their text. */
  readonly clauses: readonly Literals[];
  /** Only the trace view has one. */
  readonly budget?: number;
}

export const PROBLEM_KIND = "sat";
export const DEFAULT_BUDGET = 12;
export const MAX_SAT_VARIABLE = 999_999_999;

function isLiteral(value: unknown): boolean {
  return Number.isInteger(value) && value !== 0 && Math.abs(value as number) <= MAX_SAT_VARIABLE;
}

export function checkClauses(clauses: unknown): Literals[] {
  if (!Array.isArray(clauses) || clauses.length === 0) {
    throw new InputError("The clauses must be a list of at least one clause.");
  }
  const bad = clauses.findIndex((clause) => !Array.isArray(clause) || !clause.every(isLiteral));
  if (bad < 0) return clauses as Literals[];
  throw new InputError(
    `Clause ${bad + 1} must be a list of variable numbers from 1 to ${MAX_SAT_VARIABLE}, negative if negated.`,
  );
}

/** The fields of a ground truth. No prompt can show an empty clause, so none is allowed here. */
export function readSatTruth<T>(
  groundTruth: string,
  example: string,
  read: (clauses: Literals[], budget: unknown) => T,
): T {
  return readJsonTruth(groundTruth, example, (fields) => {
    const clauses = checkClauses(fields.clauses);
    if (clauses.some((clause) => clause.length === 0)) throw new InputError("A clause is empty.");
    return read(clauses, fields.budget);
  });
}

/**
 * Checks and sorts someone else's formula, and drops repeated literals and clauses.
 * An empty clause makes it unsolvable. Throws `InputError` with the cause.
 */
export function satProblem({ clauses, budget }: { clauses?: unknown; budget?: unknown }): SatProblem {
  const sorted = sortClauses(checkClauses(clauses).map((literals) => clauseOf(sortLiterals(literals))));
  const problem = { clauses: sorted.map((clause) => clause.literals) };
  return budget === undefined ? problem : { ...problem, budget: checkBudget(budget) };
}

export function canonical(problem: SatProblem): string {
  return showClauses(problem.clauses.map(clauseOf));
}

export function idOfFormula(canonicalText: string): string {
  return problemId(PROBLEM_KIND, canonicalText);
}

export function levelOf({ clauses }: SatProblem): Level {
  return clauses.length <= 6 && variablesOf(clauses).length <= 4 ? "easy" : "hard";
}
