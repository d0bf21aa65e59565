import type { Task } from "@crosstrain/core";
import { capacity, type ProblemSettings } from "./generate.ts";
import { canonical, type SatProblem, levelOf, PROBLEM_KIND } from "./problem.ts";

/** What the trace view and the answer view have in common. */
export const SHARED_BY_VIEWS = {
  problemKind: PROBLEM_KIND,
  ability: "logic",
  truthIsProblem: true,
  capacity,
  canonical,
  levelOf,
  size: (problem: SatProblem): number => problem.clauses.length,
} satisfies Partial<Task<SatProblem, ProblemSettings>>;
