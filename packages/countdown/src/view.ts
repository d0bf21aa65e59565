import type { Task } from "@crosstrain/core";
import { capacity, type ProblemSettings } from "./generate.ts";
import { canonical, type CountdownProblem, levelOf, PROBLEM_KIND } from "./problem.ts";

/** What the trace view and the answer view have in common. */
export const SHARED_BY_VIEWS = {
  problemKind: PROBLEM_KIND,
  ability: "math",
  truthIsProblem: true,
  capacity,
  canonical,
  levelOf,
  size: (problem: CountdownProblem): number => problem.numbers.length,
} satisfies Partial<Task<CountdownProblem, ProblemSettings>>;
