/**
 * The softmax learner, trained as Theorem 3.1 says: gradient descent from zero, step size 1, iterates averaged.
 *
 * The loss splits by column (Lemma A.1). Within a column, the |V| − 1 wrong vertices start equal and get
 * equal gradients, so one logit stands for them all. That is exact, and makes the cost independent of |V|.
 */
import { teacherKernel, type YGraph } from "./y-graph.ts";

/** One column of W. */
export interface Column {
  /** The logit of the right successor. */
  successor: number;
  /** The logit of each other vertex. */
  other: number;
}

function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

export function logSuccessorProbability({ vertices }: YGraph, { successor, other }: Column): number {
  return -softplus(Math.log(vertices - 1) + other - successor);
}

/**
 * The averaged iterate after each of `checkpoints` steps, which must ascend, for a column that the loss
 * counts `visits` times.
 */
export function trainColumn(graph: YGraph, visits: number, checkpoints: readonly number[]): Column[] {
  const teacher = teacherKernel(graph);
  const column = { successor: 0, other: 0 };
  const sum = { successor: 0, other: 0 };
  let step = 0;
  return checkpoints.map((checkpoint) => {
    for (; step < checkpoint; step++) {
      const probability = Math.exp(logSuccessorProbability(graph, column));
      column.successor -= visits * (probability - teacher.successor);
      column.other -= visits * ((1 - probability) / (graph.vertices - 1) - teacher.other);
      sum.successor += column.successor;
      sum.other += column.other;
    }
    return { successor: sum.successor / step, other: sum.other / step };
  });
}

/** The largest gap to the teacher's probabilities. It is the successor's: the others share the same gap. */
export function columnError(graph: YGraph, column: Column): number {
  return Math.abs(Math.exp(logSuccessorProbability(graph, column)) - graph.alpha);
}

/**
 * Theorem 3.1 with the constants of Appendix B: log(|V| / (1 − α)) / √T. That logarithm stands for the
 * optimum's norm (Lemma B.2), which outgrows it when α is far below 1/|V|; the gap between its logits never fails.
 */
export function errorBound({ vertices, alpha }: YGraph, steps: number): number {
  const papers = Math.log(vertices) - Math.log1p(-alpha);
  const logitGap = Math.log(alpha) + Math.log(vertices - 1) - Math.log1p(-alpha);
  return Math.max(papers, Math.abs(logitGap)) / Math.sqrt(steps);
}
