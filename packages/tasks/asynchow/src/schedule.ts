import type { Range } from "@crosstrain/core";
import { type Plan, workingOrder } from "./plan.ts";
import { type Reading, secondsOf } from "./units.ts";

/** For each step, the second at which it is over, when every step starts as early as it may. */
export function finishTimes(plan: Plan, reading: Reading = "usual"): number[] {
  const finish = plan.steps.map(() => 0);
  for (const step of workingOrder(plan)) {
    const { duration, after } = plan.steps[step]!;
    let start = 0;
    for (const earlier of after) start = Math.max(start, finish[earlier]!);
    finish[step] = start + secondsOf(duration, reading);
  }
  return finish;
}

export function shortestTime(plan: Plan, reading: Reading = "usual"): number {
  return Math.max(...finishTimes(plan, reading));
}

/** The two ends may come from different paths, so each is solved on its own. */
export function shortestTimeRange(plan: Plan): Range {
  return [shortestTime(plan, "lowest"), shortestTime(plan, "highest")];
}

/** The indices of a longest chain of steps, first to last, with a month as 30 days. */
export function criticalPath(plan: Plan): number[] {
  const finish = finishTimes(plan);
  const path: number[] = [];
  // Reversed, so that a tie goes to the later step and the path runs on through steps that take no time.
  let candidates: readonly number[] = workingOrder(plan).reverse();
  while (candidates.length > 0) {
    const latest = candidates.reduce((best, step) => (finish[step]! > finish[best]! ? step : best));
    path.push(latest);
    candidates = plan.steps[latest]!.after;
  }
  return path.reverse();
}
