import { randomStream } from "@crosstrain/core";
import {
  type ByMix,
  byMix,
  coveredSteps,
  type PathStretch,
  pathStretches,
  type TransferRegime,
  transferRegime,
} from "./coverage.ts";
import { columnError, errorBound, trainColumn } from "./learner.ts";
import {
  closedFormLogSuccess,
  type SampledSuccess,
  sampleRollouts,
  trainedLegs,
  trainedLogSuccess,
} from "./success.ts";
import { checkWholeNumber, type YGraph, yGraph } from "./y-graph.ts";

export interface TheoryOptions extends Partial<YGraph> {
  /** T, the steps of gradient descent. Default 100,000. */
  steps?: number;
  /** Sampled for each mix. Default 100,000. */
  rollouts?: number;
  /** For the rollouts. Default 0. */
  seed?: number;
}

/** The averaged iterate's largest gap to the teacher at a covered vertex, after some steps. */
export interface ConvergencePoint {
  steps: number;
  /** At a vertex that one task covers. */
  error: number;
  /** At a vertex that both cover, where the joint loss counts twice. */
  errorCoveredTwice: number;
  /** Theorem 3.1's bound on both. */
  bound: number;
}

export interface TheoryResult {
  formatVersion: 1;
  format: "crosstrain-theory";
  graph: YGraph;
  regime: TransferRegime;
  /** By the closed form. Below about 1e-323 it is 0; `logSuccess` is not. */
  success: ByMix<number>;
  /** Its natural logarithm. */
  logSuccess: ByMix<number>;
  /** log10 of joint success over target-only success: how many powers of ten A adds. */
  log10Gain: number;
  /** Of B's `pathB` steps. */
  coveredSteps: ByMix<number>;
  /** B's path from its start to the goal. */
  stretches: PathStretch[];
  trained: { steps: number; success: ByMix<number>; logSuccess: ByMix<number> };
  /** Rollouts of the trained kernels. */
  sampled: { seed: number } & ByMix<SampledSuccess>;
  /** Evenly spaced in log T, and ending at `trained.steps`. */
  convergence: ConvergencePoint[];
}

const MAX_STEPS = 100_000_000;
const CHECKPOINTS_PER_DECADE = 8;

function checkpointsUpTo(steps: number): number[] {
  const length = Math.ceil(Math.log10(steps) * CHECKPOINTS_PER_DECADE);
  const earlier = Array.from({ length }, (_, i) => Math.round(10 ** (i / CHECKPOINTS_PER_DECADE)));
  return [...new Set([...earlier, steps])];
}

/** Each step that only A covers trades a guess among |V| vertices for the teacher's α. */
export function log10GainOf({ alpha, vertices }: YGraph, covered: ByMix<number>): number {
  const added = covered.joint - covered.target;
  return added === 0 ? 0 : added * Math.log10(alpha * vertices);
}

/** Trains the learner on A and B, on B and on A, and finds how often each reaches the goal from B's start. */
export function runTheory(options: TheoryOptions = {}): TheoryResult {
  const { steps = 100_000, rollouts = 100_000, seed = 0 } = options;
  const graph = yGraph(options);
  checkWholeNumber("The number of training steps", steps, 1, MAX_STEPS);
  checkWholeNumber("The number of rollouts", rollouts, 0);
  checkWholeNumber("The seed", seed, 0);

  const checkpoints = checkpointsUpTo(steps);
  const histories = [0, 1, 2].map((visits) => trainColumn(graph, visits, checkpoints));
  const columns = histories.map((history) => history.at(-1)!);
  const legs = byMix((mix) => trainedLegs(graph, mix, columns));
  const covered = byMix((mix) => coveredSteps(graph, mix));
  return {
    formatVersion: 1,
    format: "crosstrain-theory",
    graph,
    regime: transferRegime(covered, graph.pathB),
    ...withProbabilities(byMix((mix) => closedFormLogSuccess(graph, mix))),
    log10Gain: log10GainOf(graph, covered),
    coveredSteps: covered,
    stretches: pathStretches(graph),
    trained: { steps, ...withProbabilities(byMix((mix) => trainedLogSuccess(legs[mix]))) },
    sampled: { seed, ...byMix((mix) => sampleRollouts(legs[mix], rollouts, randomStream(seed, mix)(0))) },
    convergence: checkpoints.map((checkpoint, i) => ({
      steps: checkpoint,
      error: columnError(graph, histories[1]![i]!),
      errorCoveredTwice: columnError(graph, histories[2]![i]!),
      bound: errorBound(graph, checkpoint),
    })),
  };
}

function withProbabilities(logSuccess: ByMix<number>): { success: ByMix<number>; logSuccess: ByMix<number> } {
  return { success: byMix((mix) => Math.exp(logSuccess[mix])), logSuccess };
}
