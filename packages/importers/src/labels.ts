import { durationOfSeconds, durationText, type Plan, shortestTimeRange } from "@crosstrain/asynchow";
import { quote, type Range, type Task } from "@crosstrain/core";
import { isTrace, viewsOf } from "./families.ts";

const TIMEDELTA = String.raw`(?:datetime\.)?timedelta\((?:0|(?:days=(\d+))?,? ?(?:seconds=(\d+))?)\)`;
/** The official AsyncHow label: the lowest and the highest reading, as Python prints them. */
const TIMEDELTA_RANGE = new RegExp(String.raw`^[[(]${TIMEDELTA}, ?${TIMEDELTA}[\])]$`);

function timedeltaRange(label: string): Range | undefined {
  const [low, lowRest, high, highRest] =
    TIMEDELTA_RANGE.exec(label)
      ?.slice(1)
      .map((digits) => Number(digits ?? 0)) ?? [];
  return low === undefined ? undefined : [low * 86_400 + lowRest!, high! * 86_400 + highRest!];
}

function rangeText(range: Range): string {
  return [...new Set(range)].map((seconds) => durationText(durationOfSeconds(seconds))).join(" to ");
}

const SAYS_SOLVABLE = /^(?:sat|satisfiable|solvable|true|yes)$/i;
const SAYS_UNSOLVABLE = /^(?:unsat|unsatisfiable|unsolvable|impossible|no solution|false|no)$/i;

function claimsSolvable(task: Task, label: string): boolean | undefined {
  if (task.problemKind === "sat" && /^[01]$/.test(label)) return label === "1";
  return SAYS_SOLVABLE.test(label) ? true : SAYS_UNSOLVABLE.test(label) ? false : undefined;
}

/** A label may be a ground truth of ours, a bare answer, or a worked solution that ends in one. */
function isRight(task: Task, problem: unknown, label: string): boolean {
  return viewsOf(task).some((view) => {
    const truth = view.groundTruth(problem);
    if (truth === label.replace(/\s/g, "")) return true;
    const completions = isTrace(view) ? [label] : [`<answer>${label}</answer>`, label];
    return completions.some((completion) => view.score(truth, completion, { lenient: true }).acc === 1);
  });
}

/** Says how a file's label differs from what our solver found for a problem that it solved, if it does. */
export function disagreement(task: Task, problem: unknown, label: string): string | undefined {
  const solvable = claimsSolvable(task, label);
  if (solvable !== undefined) {
    return solvable ? undefined : `The file says ${quote(label)}, but our solver found a solution.`;
  }
  if (task.problemKind === "asynchow") {
    const ours = rangeText(shortestTimeRange(problem as Plan));
    const range = timedeltaRange(label);
    if (range ? rangeText(range) === ours : isRight(task, problem, label)) return undefined;
    return `The file says ${range ? rangeText(range) : quote(label)}, but our solver gives ${ours}.`;
  }
  if (isRight(task, problem, label)) return undefined;
  const truth = task.groundTruth(problem);
  return truth.startsWith("{")
    ? `The file's answer ${quote(label)} does not solve the problem.`
    : `The file says ${quote(label)}, but our solver gives ${truth}.`;
}

/** The same, for a problem that our solver found to have no solution. */
export function disagreementOnUnsolvable(task: Task, label: string): string | undefined {
  return claimsSolvable(task, label) === false
    ? undefined
    : `The file says ${quote(label)}, but the problem has no solution.`;
}
