import { isTraceScorer, type SearchTree } from "@crosstrain/dfs";
import { type RewardOptions, score } from "./score.ts";
import { findTask } from "./tasks.ts";

export type { SearchNode, SearchTree } from "@crosstrain/dfs";

/** The search that a trace made, up to its verdict. Undefined for a task that is not a trace. Throws as `score` does. */
export function searchTree(
  dataSource: string,
  groundTruth: string,
  completion: string,
  options: RewardOptions = {},
): SearchTree | undefined {
  const verdict = score(dataSource, groundTruth, completion, options);
  const task = findTask(dataSource, options.tasks, options.catalog);
  if (!isTraceScorer(task)) return undefined;
  const isRead = verdict.reason !== "completion_too_long";
  return { ...task.searchTree(groundTruth, isRead ? completion : "", options), verdict };
}
