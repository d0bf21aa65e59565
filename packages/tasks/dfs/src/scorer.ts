import { type GroundTruthFormat, groundTruthReader, type ScoreOptions, type Scorer } from "@crosstrain/core";
import { replay, type TraceProblem } from "./replay.ts";
import { buildSearchTree, type SearchTree } from "./search-tree.ts";
import type { SearchRules } from "./search-space.ts";
import { BUDGET_RULE, isBudget } from "./settings.ts";
import { documentFault } from "./snippet.ts";

export interface TraceScorer extends Scorer {
  /** The search that a completion made, up to its verdict. Throws only as `score` does. */
  searchTree(groundTruth: string, completion: string, options?: ScoreOptions): SearchTree;
}

export function isTraceScorer<T extends Scorer>(scorer: T): scorer is T & TraceScorer {
  return "searchTree" in scorer;
}

/** `format` reads a family's own fields into its rules. The budget is read here. */
export function traceScorer(format: GroundTruthFormat<SearchRules<unknown>>): TraceScorer {
  const read = groundTruthReader<TraceProblem>({
    ...format,
    read(json) {
      const rules = format.read(json);
      if (typeof rules === "string") return rules;
      return isBudget(json.budget) ? { rules, budget: json.budget } : BUDGET_RULE;
    },
  });
  return {
    id: format.taskId,
    score: (groundTruth, completion, options) => replay(read(groundTruth), completion, options),
    searchTree: (groundTruth, completion, options = {}) =>
      buildSearchTree(read(groundTruth), completion, options),
  };
}

const STRICT: ScoreOptions = { strict: true };

/** Replays a corpus document strictly. Throws `InputError` with the first fault. */
export function checkTrace(problem: TraceProblem, text: string): void {
  const { reason, at } = replay(problem, text, STRICT);
  if (reason !== "correct") throw documentFault(text, reason, at);
}
