import type { Catalog } from "@crosstrain/catalog";
import { InputError, type Verdict } from "@crosstrain/core";
import { passAt1, passAtK, ProblemTallies, type RateEstimate, signalShare } from "./pass-rates.ts";
import { ProblemKeys } from "./problem-keys.ts";
import type { Rollout } from "./rollout.ts";

export interface ScoreSummary {
  task: string;
  level: string | null;
  /** Greedy rollouts are summed up apart from the others. Null where no row says how it was decoded. */
  mode: "greedy" | "sampled" | null;
  problems: number;
  rollouts: number;
  /** Rollouts that could not be told to share a problem, each counted as a problem of its own. */
  ungrouped: number;
  /** Ids that came with more than one ground truth. Each truth counts as a problem. */
  reusedIds: number;
  /** Rollouts that stopped at the token limit, solved or not. */
  cutOff: number;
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
  mode: ScoreSummary["mode"];
  keys: ProblemKeys;
  tallies: ProblemTallies;
  cutOff: number;
  rollouts: number;
  ungrouped: number;
  scoreSum: number;
  reasons: Map<string, number>;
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

/** Sums up a stream of verdicts by task, level and mode. It keeps a few numbers for each problem, and no text. */
export class RolloutSummarizer {
  private readonly sections = new Map<string, Section>();

  private readonly catalog: Catalog | undefined;

  constructor({ catalog }: { catalog?: Catalog } = {}) {
    this.catalog = catalog;
  }

  add(row: Omit<Rollout, "completion">, verdict: Verdict): void {
    const { data_source: task, level = null, mode = null } = row;
    const key = `${mode === "greedy"}\n${task}${level === null ? "" : `\n${level}`}`;
    let section = this.sections.get(key);
    if (!section) {
      const [keys, tallies] = [new ProblemKeys(this.catalog), new ProblemTallies()];
      const counts = { rollouts: 0, ungrouped: 0, cutOff: 0, scoreSum: 0 };
      section = { task, level, mode, keys, tallies, ...counts, reasons: new Map() };
      this.sections.set(key, section);
    }
    section.mode ??= mode;
    if (row.cutOff) section.cutOff++;
    const id = section.keys.keyOf(row);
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
      .sort(
        (a, b) =>
          compareText(a.task, b.task) ||
          compareText(a.level ?? "", b.level ?? "") ||
          Number(b.mode === "greedy") - Number(a.mode === "greedy"),
      )
      .map(({ task, level, mode, keys, tallies, rollouts, ungrouped, cutOff, scoreSum, reasons }) => ({
        task,
        level,
        mode,
        problems: tallies.size,
        rollouts,
        ungrouped,
        reusedIds: keys.reusedIds,
        cutOff,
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
