import type { Level, Random, Range, SettingsFault, SettingSpec } from "@crosstrain/core";
import { type Clause, clauseOf, type Literal, sortClauses } from "./formula.ts";
import { yieldsToGreed } from "./misleading.ts";
import type { SatProblem } from "./problem.ts";
import { isSatisfiable } from "./satisfiable.ts";

export type ProblemSettings = { variables: Range; clauses: Range; misleading: boolean };

export const PROBLEM_SETTINGS = {
  variables: { type: "range", min: 3, max: 100, about: "How many variables the clauses draw from." },
  clauses: { type: "range", min: 1, max: 500, about: "How many clauses a formula has." },
  misleading: { type: "flag", about: "Keep only the formulas that a greedy descent cannot satisfy." },
} as const satisfies Record<keyof ProblemSettings, SettingSpec>;

export const LEVEL_SETTINGS: Record<Level, ProblemSettings> = {
  easy: { variables: [4, 4], clauses: [3, 6], misleading: false },
  hard: { variables: [4, 5], clauses: [9, 14], misleading: false },
};

export const LADDER: Partial<ProblemSettings>[] = [
  { variables: [4, 4], clauses: [2, 3] },
  { variables: [4, 4], clauses: [5, 6] },
  { variables: [4, 4], clauses: [9, 10] },
  { variables: [5, 5], clauses: [12, 14] },
  { variables: [6, 6], clauses: [16, 18] },
  { variables: [7, 7], clauses: [20, 22] },
];

function choose(n: number, k: number): number {
  let ways = 1;
  for (let i = 1; i <= k; i++) ways = (ways * Math.max(0, n - i + 1)) / i;
  return ways;
}

/** Of the eight clauses over each three variables, any assignment makes one false. */
function mostSatisfiableClauses(variables: number): number {
  return 7 * choose(variables, 3);
}

/** The mean number of models of a random formula, which bounds the chance that it has one. */
function expectedModels(variables: number, clauses: number): number {
  const triples = choose(variables, 3);
  let models = 2 ** variables;
  for (let drawn = 0; drawn < clauses; drawn++) models *= (7 * triples - drawn) / (8 * triples - drawn);
  return models;
}

/** Below this chance, a build would draw for minutes and then give up. */
const MIN_SATISFIABLE_SHARE = 1e-5;

/** The greedy rule's ties multiply with each variable. */
const MAX_MISLEADING_VARIABLES = 8;

export function checkProblemSettings({
  variables,
  clauses,
  misleading,
}: ProblemSettings): SettingsFault | undefined {
  if (misleading && variables[1] > MAX_MISLEADING_VARIABLES) {
    const message = `Misleading formulas can have at most ${MAX_MISLEADING_VARIABLES} variables. Lower it, or leave out misleading.`;
    return { key: "variables", message };
  }
  const most = mostSatisfiableClauses(variables[1]);
  if (clauses[1] > most) {
    const message = `A satisfiable formula of ${variables[1]} variables has at most ${most} clauses. Lower it, or raise variables.`;
    return { key: "clauses", message };
  }
  if (expectedModels(variables[1], clauses[0]) >= MIN_SATISFIABLE_SHARE) return undefined;
  const ratio = Number((clauses[0] / variables[1]).toFixed(1));
  const message = `${clauses[0]} clauses over ${variables[1]} variables is a ratio of ${ratio}. Well above 4.3 clauses a variable, random formulas are almost never satisfiable. Lower it, or raise variables.`;
  return { key: "clauses", message };
}

/** Three different variables, each as likely as any other, with a random sign each. */
function drawClause(random: Random, variables: number): Clause {
  const literals: Literal[] = [];
  for (let variable = 1; literals.length < 3; variable++) {
    if (!random.chance((3 - literals.length) / (variables - variable + 1))) continue;
    literals.push(random.chance(0.5) ? variable : -variable);
  }
  return clauseOf(literals);
}

export function generateProblem(random: Random, settings: ProblemSettings): SatProblem | undefined {
  const variables = random.within(settings.variables);
  const count = random.within(settings.clauses);
  if (count > mostSatisfiableClauses(variables)) return undefined;
  let drawn: Clause[] = [];
  while (drawn.length < count) {
    while (drawn.length < count) drawn.push(drawClause(random, variables));
    drawn = sortClauses(drawn);
  }
  const clauses = drawn.map((clause) => clause.literals.slice());
  return isSatisfiable(clauses) && !(settings.misleading && yieldsToGreed(clauses)) ? { clauses } : undefined;
}

/** Counts unsatisfiable formulas too. There are none of fewer than eight clauses. */
export function capacity({ variables, clauses }: ProblemSettings): number {
  let total = 0;
  for (let count = clauses[0]; count <= clauses[1]; count++) {
    total += choose(8 * choose(variables[1], 3), count);
  }
  return Math.min(total, Number.MAX_SAFE_INTEGER);
}
