/**
 * The Y-graph of the paper's section 2. Two arms meet at a junction and share a trunk to the goal:
 *
 *     A ─▶ · ─▶ · ─┐
 *                  ▼
 *     B ─▶ · ─▶ junction ─▶ · ─▶ goal
 *
 * B's path is numbered 0 to `pathB`, so that step t of it leaves vertex t. A's arm comes next.
 * All other vertices lie on no path, and are only ever wrong answers.
 */
import { InputError } from "@crosstrain/core";

export interface YGraph {
  /** |V|: every vertex, on a path or not. */
  vertices: number;
  /** α: the teacher's probability of the right successor, above 0 and below 1. */
  alpha: number;
  /** Δ_A: steps from A's start to the goal. */
  pathA: number;
  /** Δ_B: steps from B's start to the goal. */
  pathB: number;
  /** r_s: the last steps, which both paths share. */
  trunk: number;
  /** d_A: how many steps of A's path its training data shows. It may be 0, or pass the goal. */
  horizonA: number;
  /** d_B: the same for B. */
  horizonB: number;
}

export function checkWholeNumber(
  name: string,
  value: number,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  const range =
    max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max.toLocaleString("en-US")}`;
  throw new InputError(`${name} is ${value}. Give a whole number ${range}.`);
}

/**
 * Fills in what is left out and refuses a graph that cannot exist. By default A's data reaches the goal and
 * B's stops at the junction, which is the case of Corollary 3.2.
 */
export function yGraph({
  vertices = 50,
  alpha = 0.9,
  pathA = 6,
  pathB = 8,
  trunk = Math.min(3, pathA, pathB),
  horizonA = pathA,
  horizonB = pathB - trunk,
}: Partial<YGraph> = {}): YGraph {
  checkWholeNumber("The number of vertices", vertices, 2);
  if (!(typeof alpha === "number" && alpha > 0 && alpha < 1)) {
    throw new InputError(`Alpha is ${alpha}. Give a probability above 0 and below 1.`);
  }
  checkWholeNumber("Path A", pathA, 1);
  checkWholeNumber("Path B", pathB, 1);
  checkWholeNumber("The trunk", trunk, 0);
  const shorter = Math.min(pathA, pathB);
  if (trunk > shorter) {
    throw new InputError(
      `The trunk (${trunk} steps) is longer than path ${shorter === pathB ? "B" : "A"} (${shorter}), ` +
        `but it is a part of both paths. Give a trunk of at most ${shorter}, or a longer path.`,
    );
  }
  const needed = pathA - trunk + pathB + 1;
  if (needed > vertices) {
    throw new InputError(
      `The graph does not fit in ${vertices} vertices: it needs ${needed} (${pathA - trunk} on A's arm, ` +
        `${pathB - trunk} on B's, ${trunk} on the trunk, and the goal). Give more vertices, or shorter paths.`,
    );
  }
  checkWholeNumber("Horizon A", horizonA, 0);
  checkWholeNumber("Horizon B", horizonB, 0);
  return { vertices, alpha, pathA, pathB, trunk, horizonA, horizonB };
}

export function junctionOf({ pathB, trunk }: YGraph): number {
  return pathB - trunk;
}

/** How many steps A takes to reach a vertex, if its path leads there. */
export function depthOnPathA(graph: YGraph, vertex: number): number | undefined {
  const arm = graph.pathA - graph.trunk;
  if (vertex > graph.pathB) return vertex - graph.pathB <= arm ? vertex - graph.pathB - 1 : undefined;
  return vertex >= junctionOf(graph) ? arm + (vertex - junctionOf(graph)) : undefined;
}

/** f(v). The goal has none, and nor has a vertex off the paths. */
export function successorOf(graph: YGraph, vertex: number): number | undefined {
  const endOfArmA = graph.pathB + (graph.pathA - graph.trunk);
  if (vertex === graph.pathB || vertex > endOfArmA) return undefined;
  return vertex === endOfArmA ? junctionOf(graph) : vertex + 1;
}

/** The teacher kernel P*, at any vertex with a successor: its probability, and that of each other vertex. */
export function teacherKernel({ alpha, vertices }: YGraph): { successor: number; other: number } {
  return { successor: alpha, other: (1 - alpha) / (vertices - 1) };
}
