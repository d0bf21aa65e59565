import type { ScoreOptions, Verdict } from "@crosstrain/core";
import { Reader } from "./reader.ts";
import { replay, type TraceProblem } from "./replay.ts";
import type { Outcome } from "./search-space.ts";

/** A state that the completion reached by a legal, truly evaluated step. Offsets are into the completion. */
export interface SearchNode {
  /** An index into `nodes`. The root has none. */
  parent?: number;
  /** Such as `19 - 6`. Empty for the root. */
  step: string;
  /** In canonical form, however the completion ordered it. */
  state: string;
  outcome: Outcome;
  /** From the `[STEP]` to the end of its evaluation. Both are 0 for the root. */
  start: number;
  end: number;
  /** The offset of the `[BACKTRACK]` that left this node, if one did. */
  leftAt?: number;
}

export interface SearchTree {
  verdict: Verdict;
  goal: string;
  budget: number;
  /** In the order visited, with the root first. */
  nodes: SearchNode[];
  /** The index of the node where the replay stopped. */
  current: number;
  /** The first faulty word. An unfinished trace has none. */
  fault?: {
    reason: string;
    start: number;
    end: number;
    /** The steps, the state or the words that could have stood there. */
    expected?: string[];
  };
  backtracks: number;
  solvedAfterBacktrack: boolean;
  /** Solved after backing out of a dead leaf, not only out of states that were still open. */
  solvedAfterDeadEnd: boolean;
}

export function buildSearchTree(
  problem: TraceProblem,
  completion: string,
  options: ScoreOptions,
): SearchTree {
  const { rules, budget } = problem;
  const nodes: SearchNode[] = [
    { step: "", state: rules.show(rules.root), outcome: rules.outcome(rules.root), start: 0, end: 0 },
  ];
  let current = 0;
  let expected: readonly string[] = [];
  const verdict = replay(problem, completion, options, {
    step(node) {
      current = nodes.push({ parent: current, ...node }) - 1;
    },
    expected(alternatives) {
      expected = alternatives;
    },
    backtrack(at) {
      nodes[current]!.leftAt = at;
      current = nodes[current]!.parent!;
    },
  });

  const solved = verdict.acc === 1;
  const left = nodes.filter((node) => node.leftAt !== undefined);
  const tree: SearchTree = {
    verdict,
    goal: rules.goal,
    budget,
    nodes,
    current,
    backtracks: left.length,
    solvedAfterBacktrack: solved && left.length > 0,
    solvedAfterDeadEnd: solved && left.some((node) => node.outcome === "dead"),
  };
  if (!solved && verdict.reason !== "unfinished") {
    const reader = new Reader(completion, verdict.at);
    reader.skipWord();
    tree.fault = { reason: verdict.reason, start: verdict.at, end: reader.end };
    if (expected.length > 0) tree.fault.expected = [...expected];
  }
  return tree;
}
