import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { hashHex, InputError, type RolloutRow, type Verdict } from "@crosstrain/core";
import { passAt1, passAtK, ProblemTallies, type RateEstimate, signalShare } from "./pass-rates.ts";

export interface ScoreSummary {
  task: string;
  level: string | null;
  problems: number;
  rollouts: number;
  /** Rollouts that could not be told to share a problem, each counted as a problem of its own. */
  ungrouped: number;
  meanScore: number;
  passAt1: RateEstimate;
  /** Each is the mean over the `problems` that have at least `k` samples. */
  passAtK: { k: number; value: number; problems: number }[];
  signalShare: number;
  /** Why rollouts missed full marks, commonest first. */
  reasons: { reason: string; count: number }[];
}

interface Section {
  task: string;
  level: string | null;
  tallies: ProblemTallies;
  rollouts: number;
  ungrouped: number;
  scoreSum: number;
  reasons: Map<string, number>;
}

/** What the rollouts of one problem share, if anything does. */
export function problemKeyOfRollout(
  row: Omit<RolloutRow, "completion">,
  catalog: Catalog = DEFAULT_CATALOG,
): string | undefined {
  if (row.id !== undefined) return row.id;
  const task = catalog.tasks.find(({ id }) => id === row.data_source);
  return task?.truthIsProblem ? hashHex(row.ground_truth) : undefined;
}

/** The largest k that 90% of the problems allow, so that one cut-off group does not decide it. */
function usualSamples(tallies: ProblemTallies): number {
  const sizes = Uint32Array.from(tallies, (tally) => tally.samples).sort();
  return sizes[Math.floor(sizes.length / 10)]!;
}

function meanPassAtK(tallies: ProblemTallies, k: number): ScoreSummary["passAtK"] {
  let sum = 0;
  let problems = 0;
  for (const { samples, correct } of tallies) {
    if (samples < k) continue;
    sum += passAtK(samples, correct, k);
    problems++;
  }
  return problems === 0 ? [] : [{ k, value: sum / problems, problems }];
}

function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

/** Sums up a stream of verdicts by task and level. It keeps a few numbers for each problem, and no text. */
export class RolloutSummarizer {
  private readonly sections = new Map<string, Section>();

  add(row: Omit<RolloutRow, "completion">, verdict: Verdict): void {
    const { data_source: task, level = null } = row;
    const key = level === null ? task : `${task}\n${level}`;
    let section = this.sections.get(key);
    if (!section) {
      const tallies = new ProblemTallies();
      section = { task, level, tallies, rollouts: 0, ungrouped: 0, scoreSum: 0, reasons: new Map() };
      this.sections.set(key, section);
    }
    const id = problemKeyOfRollout(row);
    section.tallies.add(id, verdict);
    section.rollouts++;
    section.scoreSum += verdict.score;
    if (id === undefined) section.ungrouped++;
    if (verdict.reason !== "correct") {
      section.reasons.set(verdict.reason, (section.reasons.get(verdict.reason) ?? 0) + 1);
    }
  }

  /** Sorted by task and level. By default k is the number of samples that nearly all problems have. */
  summarize({ k }: { k?: readonly number[] } = {}): ScoreSummary[] {
    if (k?.some((each) => !Number.isInteger(each) || each < 1)) {
      throw new InputError("Each k must be a whole number of 1 or more.");
    }
    return [...this.sections.values()]
      .sort((a, b) => compareText(a.task, b.task) || compareText(a.level ?? "", b.level ?? ""))
      .map(({ task, level, tallies, rollouts, ungrouped, scoreSum, reasons }) => ({
        task,
        level,
        problems: tallies.size,
        rollouts,
        ungrouped,
        meanScore: scoreSum / rollouts,
        passAt1: passAt1(tallies),
        passAtK: (k ?? [usualSamples(tallies)]).flatMap((each) => meanPassAtK(tallies, each)),
        signalShare: signalShare(tallies),
        reasons: [...reasons]
          .map(([reason, count]) => ({ reason, count }))
          .sort((a, b) => b.count - a.count || compareText(a.reason, b.reason)),
      }));
  }
}
