import type { SettingsFault, Unsolved } from "@crosstrain/core";
import { directTraceTokens, teach, type TraceSettings } from "@crosstrain/dfs";
import type { ProblemSettings } from "./generate.ts";
import type { SatProblem } from "./problem.ts";
import { solveFormula } from "./solver.ts";
import { SatSpace } from "./space.ts";

type Settings = ProblemSettings & TraceSettings;

/** The words of a generated formula: three literals and three operators to a clause, less the last. */
const formulaWords = (clauses: number): number => 6 * clauses - 1;

export function checkSettings(settings: Settings): SettingsFault | undefined {
  const clauses = settings.clauses[1];
  const needed = directTraceTokens(2, [formulaWords(clauses)]);
  if (settings.maxTokens >= needed) return undefined;
  const message = `A trace of ${clauses} clauses needs at least ${needed} tokens. Raise maxTokens, or lower clauses.`;
  return { key: "maxTokens", message };
}

/** Whether the way to the goal, with no dead branch, is short enough. At the default settings it always is. */
export function fits({ clauses }: SatProblem, { variables, maxTokens }: Settings): boolean {
  const longest = Array<number>(variables[1]).fill(formulaWords(clauses.length));
  if (directTraceTokens(2, longest) <= maxTokens) return true;
  return "text" in teach(new SatSpace(clauses), { budget: 0, maxTokens });
}

/** The teacher cannot tell a formula with no model from one on which the solver gave up. */
export function whyUnsolved({ clauses }: SatProblem): Unsolved {
  const result = solveFormula(clauses);
  return "unsolved" in result ? result : { unsolved: "too_large" };
}
