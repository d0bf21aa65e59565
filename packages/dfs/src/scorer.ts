import type { ScoreOptions, Scorer } from "@crosstrain/core";
import { replay, type TraceProblem } from "./replay.ts";
import { buildSearchTree, type SearchTree } from "./search-tree.ts";
import { documentFault } from "./snippet.ts";

export type { TraceProblem };

export interface TraceScorer extends Scorer {
  /** The search that a completion made, up to its verdict. Throws only as `score` does. */
  searchTree(groundTruth: string, completion: string, options?: ScoreOptions): SearchTree;
}

export function isTraceScorer<T extends Scorer>(scorer: T): scorer is T & TraceScorer {
  return "searchTree" in scorer;
}

export function traceScorer(id: string, read: (groundTruth: string) => TraceProblem): TraceScorer {
  return {
    id,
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
