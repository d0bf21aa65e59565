/** The scores that a user's program reported in a study's runs. */
import type { ReportedScores } from "@crosstrain/backends";
import { counted, InputError } from "@crosstrain/core";
import { planOfLogged } from "@crosstrain/logs";
import { type EvaluationPlan, listed } from "@crosstrain/results";
import type { ProblemSet } from "../data/problem-set.ts";

/** A harness may fail on the odd problem. The analysis names those, and leaves them out of every run. */
const SHARE_THAT_MAY_DIFFER = 0.05;

export interface ReportedRun extends ReportedScores {
  condition: string;
  seed: number;
}

function refuseUnlike(evaluation: string, [first, ...others]: ReportedRun[]): void {
  const nameOf = ({ condition, seed }: ReportedRun): string => `${condition} in seed ${seed}`;
  const ours = new Set(first!.problems);
  for (const run of others) {
    if (run.metric !== first!.metric) {
      throw new InputError(
        `${nameOf(first!)} reported ${evaluation} as ${first!.metric ?? "a table"}, and ${nameOf(run)} as ${run.metric ?? "a table"}. Every run must report one metric.`,
      );
    }
    const theirs = new Set(run.problems);
    const odd = [...new Set([...ours, ...theirs])].filter((id) => ours.has(id) !== theirs.has(id));
    if (odd.length <= SHARE_THAT_MAY_DIFFER * ours.size) continue;
    throw new InputError(
      `${nameOf(run)} reported other problems of ${evaluation} than ${nameOf(first!)}. Only one of them has ` +
        `${counted(odd.length, "problem")}: ${listed(odd.map((id) => id ?? "(no id)"))}. ` +
        "Have your program score the same problems, under the same ids, whatever its seed and its rows.",
    );
  }
}

/** With its unit and direction, as `compare` would take them. `note` says where the direction is a guess. */
export function reportedPlan(
  { evaluation: { name, description, minimize } }: ProblemSet,
  runs: ReportedRun[],
): { plan: EvaluationPlan; note?: string } {
  refuseUnlike(name, runs);
  const { metric, minimize: logged } = runs[0]!;
  const isShare = runs.every(({ values }) => values.every((value) => value >= 0 && value <= 1));
  const { plan, guess } = planOfLogged({ name, metric, minimize: minimize ?? logged }, isShare);
  return {
    plan: { ...plan, description: [plan.description, description].filter(Boolean).join(" ") || undefined },
    note: guess && `${guess} is taken as better on ${name}. Say so, or turn it round, with \`minimize\`.`,
  };
}
