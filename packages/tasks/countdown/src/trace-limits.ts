import type { Random, SettingsFault, Solution, Unsolved } from "@crosstrain/core";
import { directTraceTokens, teach, type TraceLimits, type TraceSettings } from "@crosstrain/dfs";
import { solveWithFractions } from "./fractions.ts";
import type { ProblemSettings } from "./generate.ts";
import type { CountdownProblem } from "./problem.ts";
import { CountdownSpace, mayOverflow } from "./space.ts";

export function checkSettings(settings: ProblemSettings & TraceSettings): SettingsFault | undefined {
  const count = settings.count[1];
  const stateWords = Array.from({ length: count - 1 }, (_, depth) => count - depth);
  const needed = directTraceTokens(3, stateWords);
  if (settings.maxTokens >= needed) return undefined;
  const message = `A trace of ${count} numbers needs ${needed} tokens. Raise maxTokens, or lower count.`;
  return { key: "maxTokens", message };
}

/** An imported problem may need values past `maxValue`, or fractions, which no trace can hold. */
export function retryWithoutCap(
  problem: CountdownProblem,
  failure: Unsolved,
  limits: TraceLimits & { random: Random },
): Solution | Unsolved {
  if (failure.unsolved === "too_large") return failure;
  const space = new CountdownSpace(problem, limits.random, Number.MAX_SAFE_INTEGER);
  const result = teach(space, limits);
  if ("text" in result || result.unsolved === "too_large") return result;
  if (space.reach.gaveUp || mayOverflow(problem)) return { unsolved: "too_large" };
  const found = solveWithFractions(problem);
  return "unsolved" in found ? found : { unsolved: "needs_fractions" };
}
