import { depthOnPathA, junctionOf, successorOf, type YGraph } from "./y-graph.ts";

/** What the learner is trained on: A and B, B alone, or A alone. */
export const TRAINING_MIXES = ["joint", "target", "auxiliary"] as const;
export type TrainingMix = (typeof TRAINING_MIXES)[number];
export type ByMix<T> = Record<TrainingMix, T>;

export function byMix<T>(valueOf: (mix: TrainingMix) => T): ByMix<T> {
  return { joint: valueOf("joint"), target: valueOf("target"), auxiliary: valueOf("auxiliary") };
}

/** How many terms of the loss fall on a vertex: 0, 1 or 2. The coverage set is where it is not 0. */
export function visitsOf(graph: YGraph, mix: TrainingMix, vertex: number): number {
  if (successorOf(graph, vertex) === undefined) return 0;
  const byA = mix !== "target" && (depthOnPathA(graph, vertex) ?? Infinity) < graph.horizonA;
  const byB = mix !== "auxiliary" && vertex < Math.min(graph.horizonB, graph.pathB);
  return Number(byA) + Number(byB);
}

/** Neighbouring steps of B's path that the same tasks cover. */
export interface PathStretch {
  /** The first of them, counting from 0. */
  start: number;
  steps: number;
  coveredBy: "target" | "auxiliary" | "both" | "neither";
}

/** B's whole path in at most four stretches, so that nothing costs time in proportion to its length. */
export function pathStretches(graph: YGraph): PathStretch[] {
  const { pathA, pathB, trunk, horizonA, horizonB } = graph;
  const junction = junctionOf(graph);
  const endOfA = junction + Math.max(0, Math.min(horizonA, pathA) - (pathA - trunk));
  const cutsOfA = endOfA > junction ? [junction, endOfA] : [];
  const cuts = [...new Set([0, Math.min(horizonB, pathB), ...cutsOfA, pathB])].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((start, i) => {
    const byA = visitsOf(graph, "auxiliary", start) > 0;
    const byB = visitsOf(graph, "target", start) > 0;
    const coveredBy = byA ? (byB ? "both" : "auxiliary") : byB ? "target" : "neither";
    return { start, steps: cuts[i + 1]! - start, coveredBy };
  });
}

/** How many steps of B's path leave a vertex in the coverage set. */
export function coveredSteps(graph: YGraph, mix: TrainingMix): number {
  return pathStretches(graph)
    .filter(({ start }) => visitsOf(graph, mix, start) > 0)
    .reduce((sum, { steps }) => sum + steps, 0);
}

/** The paper names only the first. The others complete the map. */
export const TRANSFER_REGIMES = [
  "joint-dominance",
  "partial-gain",
  "no-gain",
  "target-sufficient",
  "auxiliary-sufficient",
] as const;
export type TransferRegime = (typeof TRANSFER_REGIMES)[number];

/** One sentence each, for legends and printed output. */
export const TRANSFER_REGIME_MEANINGS: Readonly<Record<TransferRegime, string>> = {
  "joint-dominance": "Neither task covers the target's whole path alone, but together they do.",
  "partial-gain": "The auxiliary covers some of what the target's data lacks, but a gap remains.",
  "no-gain": "The target's data leaves a gap, and the auxiliary covers none of it.",
  "target-sufficient": "The target's own data covers its whole path, so the auxiliary adds nothing.",
  "auxiliary-sufficient": "The auxiliary alone covers the target's whole path.",
};

/** The regime, from how many of the target's `total` steps each mix covers. */
export function transferRegime(covered: ByMix<number>, total: number): TransferRegime {
  if (covered.target === total) return "target-sufficient";
  if (covered.auxiliary === total) return "auxiliary-sufficient";
  if (covered.joint === total) return "joint-dominance";
  return covered.joint > covered.target ? "partial-gain" : "no-gain";
}
