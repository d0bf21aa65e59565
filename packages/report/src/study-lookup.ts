/** What several parts of a study's page need to know. */
import { counted } from "@crosstrain/core";
import type { StudyEstimate, StudyEvaluation, StudyResults, StudyScore } from "@crosstrain/results";
import { distinct } from "./format.ts";
import { seriesColours } from "./palette.ts";

export function scoreOf(
  results: StudyResults,
  condition: string,
  evaluation: string,
): StudyScore | undefined {
  return results.conditions
    .find(({ name }) => name === condition)
    ?.scores.find((score) => score.evaluation === evaluation);
}

export function evaluationOf(results: StudyResults, name: string): StudyEvaluation | undefined {
  return results.evaluations.find((evaluation) => evaluation.name === name);
}

/** The one that the study's answer is measured on comes first. */
export function evaluationsInOrder({ evaluations, comparisons }: StudyResults): StudyEvaluation[] {
  const rank = ({ name }: StudyEvaluation): number => (name === comparisons[0]?.evaluation ? 0 : 1);
  return evaluations.toSorted((a, b) => rank(a) - rank(b));
}

export function strongestBaselines(evaluation: StudyEvaluation | undefined): StudyEvaluation["baselines"] {
  return (evaluation?.baselines ?? []).toSorted((a, b) => b.accuracy - a.accuracy);
}

export function basesOf({ conditions }: StudyResults): string[] {
  return distinct(conditions.map(({ base }) => base));
}

/** A base has one colour throughout the page. */
export function baseColours(results: StudyResults): (base: string) => string {
  return seriesColours(basesOf(results));
}

export function intervalLabel({ confidence }: StudyResults): string {
  return `${Number((confidence * 100).toPrecision(4))}% interval`;
}

export function describeEvaluation(evaluation: StudyEvaluation): string {
  const { task, level, split, temperature, samples, problems } = evaluation;
  const decoding =
    temperature === 0
      ? "greedy decoding"
      : `pass@1 over ${counted(samples, "sample")} at temperature ${temperature}`;
  return `${counted(problems, `${level ? `${level} ` : ""}${task} ${split} problem`)}, ${decoding}`;
}

/** What the intervals do and do not count. */
export function describeNoise(estimates: readonly StudyEstimate[]): string {
  const seeds = distinct(estimates.map(({ bySeed }) => bySeed.length));
  const overSeeds = estimates.filter(({ counts }) => counts === "seeds-and-problems").length;
  if (overSeeds === 0) return "Intervals count the choice of problems, but not the spread between seeds.";
  if (overSeeds < estimates.length)
    return "Intervals count the choice of problems, and seeds where several ran.";
  return `Intervals count the spread between ${seeds.length === 1 ? `${seeds[0]} ` : ""}seeds and the choice of problems.`;
}
