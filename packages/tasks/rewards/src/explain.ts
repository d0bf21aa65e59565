import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import type { RolloutRow, Verdict } from "@crosstrain/core";
import { type RewardOptions, score } from "./score.ts";
import { searchTree } from "./search-tree.ts";
import { findTask } from "./tasks.ts";

export interface VerdictExplanation extends Verdict {
  meaning: string;
  /** The completion's text on either side of `at`, on one line. */
  before: string;
  after: string;
  /** For a trace, the last state that it truly reached. */
  state?: string;
}

const CONTEXT = 48;

/** Also drops the half of a surrogate pair that a cut leaves behind. */
function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").replace(/\p{Cs}/gu, "");
}

/** What is right, in the task's own words, where a completion fails and the ground truth is no plain answer. */
export function correctionOf(
  dataSource: string,
  groundTruth: string,
  completion: string,
  options: RewardOptions = {},
): string | undefined {
  const task = findTask(dataSource, options.tasks, options.catalog);
  if (!task.correction) return undefined;
  const { acc, reason } = score(dataSource, groundTruth, completion, options);
  return acc === 1
    ? undefined
    : task.correction(groundTruth, reason === "completion_too_long" ? "" : completion, options);
}

/** Scores a rollout, and says in words and in its own text where the verdict was settled. */
export function explainRollout(row: RolloutRow, options: RewardOptions = {}): VerdictExplanation {
  const { data_source: task, ground_truth: groundTruth, completion } = row;
  const tree = searchTree(task, groundTruth, completion, options);
  const verdict = tree?.verdict ?? score(task, groundTruth, completion, options);
  const from = Math.max(0, verdict.at - CONTEXT);
  const to = verdict.at + CONTEXT;
  return {
    ...verdict,
    meaning: (options.catalog ?? DEFAULT_CATALOG).reasons[verdict.reason] ?? verdict.reason,
    before: (from > 0 ? "…" : "") + oneLine(completion.slice(from, verdict.at)),
    after: oneLine(completion.slice(verdict.at, to)) + (to < completion.length ? "…" : ""),
    ...(tree && { state: tree.nodes[tree.current]!.state }),
  };
}
