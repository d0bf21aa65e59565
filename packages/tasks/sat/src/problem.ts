import { InputError, type Level } from "@crosstrain/core";
import { BUDGET_RULE, isBudget } from "@crosstrain/dfs";
import { clauseOf, type Literals, showClauses, sortClauses, sortLiterals, variablesOf } from "./formula.ts";

export interface SatProblem {
  /** Signed variable numbers, as in DIMACS. Literals are sorted by variable, and clauses by their text. */
  readonly clauses: readonly Literals[];
  /** Only the trace view has one. */
  readonly budget?: number;
}

const MAX_SAT_VARIABLE = 999_999_999;

function isLiteral(value: unknown): boolean {
  return Number.isInteger(value) && value !== 0 && Math.abs(value as number) <= MAX_SAT_VARIABLE;
}

/** The clauses, or the cause for refusing them. */
function readClauses(clauses: unknown): Literals[] | string {
  if (!Array.isArray(clauses) || clauses.length === 0) return "the clauses must be a list of one or more";
  const bad = clauses.findIndex((clause) => !Array.isArray(clause) || !clause.every(isLiteral));
  if (bad < 0) return clauses as Literals[];
  return `clause ${bad + 1} must be a list of variable numbers from 1 to ${MAX_SAT_VARIABLE}, negative if negated`;
}

/** As `readClauses`, for a ground truth. No prompt can show an empty clause, so none is allowed here. */
export function readPosedClauses(json: { clauses?: unknown }): Literals[] | string {
  const clauses = readClauses(json.clauses);
  return typeof clauses !== "string" && clauses.some((clause) => clause.length === 0)
    ? "a clause is empty"
    : clauses;
}

/**
 * Checks and sorts someone else's formula, and drops repeated literals and clauses.
 * An empty clause makes it unsolvable. Throws `InputError` with the cause.
 */
export function satProblem({ clauses, budget }: { clauses?: unknown; budget?: unknown }): SatProblem {
  const given = readClauses(clauses);
  if (typeof given === "string") throw new InputError(`In a formula, ${given}.`);
  const sorted = sortClauses(given.map((literals) => clauseOf(sortLiterals(literals))));
  const problem = { clauses: sorted.map((clause) => [...clause.literals]) };
  if (budget === undefined) return problem;
  if (!isBudget(budget)) throw new InputError(`For a formula, ${BUDGET_RULE}.`);
  return { clauses: problem.clauses, budget };
}

export function canonical(problem: SatProblem): string {
  return showClauses(problem.clauses.map(clauseOf));
}

export function levelOf({ clauses }: SatProblem): Level {
  return clauses.length <= 6 && variablesOf(clauses).length <= 4 ? "easy" : "hard";
}
