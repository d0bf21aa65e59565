/** The chance of walking B's whole path, three ways. Logarithms are natural. */
import type { Random } from "@crosstrain/core";
import { coveredSteps, pathStretches, type TrainingMix, visitsOf } from "./coverage.ts";
import { type Column, logSuccessorProbability } from "./learner.ts";
import type { YGraph } from "./y-graph.ts";

/** Corollary 3.2 for any horizons: α for each covered step, and 1/|V| for each other. */
export function closedFormLogSuccess(graph: YGraph, mix: TrainingMix): number {
  const covered = coveredSteps(graph, mix);
  return covered * Math.log(graph.alpha) - (graph.pathB - covered) * Math.log(graph.vertices);
}

/** Steps of B's path on which the trained kernel is equally sure of the way. */
export interface Leg {
  steps: number;
  logProbability: number;
}

/** `columns[n]` is the trained column of a vertex that is visited n times. */
export function trainedLegs(graph: YGraph, mix: TrainingMix, columns: readonly Column[]): Leg[] {
  return pathStretches(graph).map(({ start, steps }) => ({
    steps,
    logProbability: logSuccessorProbability(graph, columns[visitsOf(graph, mix, start)]!),
  }));
}

export function trainedLogSuccess(legs: readonly Leg[]): number {
  return legs.reduce((sum, { steps, logProbability }) => sum + steps * logProbability, 0);
}

export interface SampledSuccess {
  /** Fewer than were asked for, where they would take over 50 million steps in all. */
  rollouts: number;
  successes: number;
}

const MAX_SAMPLED_STEPS = 50_000_000;

/** Walks from B's start, one draw a step. A rollout ends at its first wrong vertex. */
export function sampleRollouts(legs: readonly Leg[], wanted: number, random: Random): SampledSuccess {
  // The count is fixed beforehand: stopping when the steps run out would count against long, successful walks.
  const rollouts = Math.min(wanted, Math.floor(MAX_SAMPLED_STEPS / expectedSteps(legs)));
  let walking = rollouts;
  for (const { steps, logProbability } of legs) {
    const probability = Math.exp(logProbability);
    for (let step = 0; step < steps && walking > 0; step++) {
      for (let left = walking; left > 0; left--) if (!random.chance(probability)) walking--;
    }
  }
  return { rollouts, successes: walking };
}

function expectedSteps(legs: readonly Leg[]): number {
  let expected = 0;
  let logReached = 0;
  for (const { steps, logProbability } of legs) {
    const within =
      logProbability < 0 ? Math.expm1(steps * logProbability) / Math.expm1(logProbability) : steps;
    expected += Math.exp(logReached) * within;
    logReached += steps * logProbability;
  }
  return expected;
}
