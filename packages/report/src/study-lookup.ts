/** What several parts of a study's page need to know. */
import { counted, percent } from "@crosstrain/core";
import {
  steadyInterval,
  type StudyCondition,
  type StudyEstimate,
  type StudyEvaluation,
  type StudyResults,
  type StudyScore,
} from "@crosstrain/results";
import { chooser, withDetail } from "./components.ts";
import type { EstimateRow } from "./estimate-chart.ts";
import { distinct, groupBy, percentRange } from "./format.ts";
import type { Content } from "./markup.ts";
import { GREY, seriesColours } from "./palette.ts";

export function conditionOf({ conditions }: StudyResults, name: string): StudyCondition | undefined {
  return conditions.find((condition) => condition.name === name);
}

export function scoreOf(
  results: StudyResults,
  condition: string,
  evaluation: string,
): StudyScore | undefined {
  return conditionOf(results, condition)?.scores.find((score) => score.evaluation === evaluation);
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

/** One colour throughout the page: its base's where there are several bases, and else its own. */
export function conditionColours(results: StudyResults): (condition: string) => string {
  const bases = basesOf(results);
  if (bases.length > 1) return (name) => seriesColours(bases)(conditionOf(results, name)?.base ?? "");
  // The untrained model is grey, which leaves the palette to those that have learning curves.
  const trained = results.conditions.filter(({ stages }) => stages.length !== 1).map(({ name }) => name);
  return (name) => (trained.includes(name) ? seriesColours(trained)(name) : GREY);
}

export type ScoreRow = StudyScore & { condition: string; colour: string };

/** A panel for each evaluation of which `draw` makes anything. */
export function byEvaluation(
  results: StudyResults,
  draw: (evaluation: StudyEvaluation, scores: ScoreRow[]) => Content,
): Content {
  const colourOf = conditionColours(results);
  const conditions = groupBy(results.conditions, ({ base }) => base).flatMap(([, members]) => members);
  const panels = evaluationsInOrder(results).flatMap((evaluation) => {
    const scores = conditions.flatMap(({ name }) => {
      const score = scoreOf(results, name, evaluation.name);
      return score ? [{ ...score, condition: name, colour: colourOf(name) }] : [];
    });
    const content = scores.length > 0 && draw(evaluation, scores);
    return content ? [{ name: evaluation.name, content }] : [];
  });
  return chooser("Evaluation", panels);
}

export function intervalLabel({ confidence }: Pick<StudyResults, "confidence">): string {
  return `${Number((confidence * 100).toPrecision(4))}% interval`;
}

/** An estimate as a chart draws it. */
export function drawnEstimate(
  estimate: StudyEstimate,
): Pick<EstimateRow, "mean" | "interval" | "anySeed" | "seeds"> {
  return {
    mean: estimate.mean,
    interval: steadyInterval(estimate),
    anySeed: estimate.steady && estimate,
    seeds: estimate.bySeed.map(({ value }) => value),
  };
}

export function shareCell(estimate: StudyEstimate | undefined): Content {
  return estimate && withDetail(percent(estimate.mean), percentRange(steadyInterval(estimate)));
}

export function optionalPercent(share: number | undefined): string | undefined {
  return share === undefined ? undefined : percent(share);
}

/** Beside a difference: the share cut off on each of its sides. */
export function cutOffCell(
  results: StudyResults,
  treatment: string,
  control: string,
  evaluation: string,
): Content {
  const [ours, theirs] = [treatment, control].map((name) =>
    optionalPercent(scoreOf(results, name, evaluation)?.cutOff),
  );
  return ours && withDetail(ours, theirs && `against ${theirs}`);
}

export function describeDecoding({ temperature, samples }: StudyEvaluation): string {
  return temperature === 0
    ? "greedy decoding"
    : `pass@1 over ${counted(samples, "sample")} at temperature ${temperature}`;
}

export function describeEvaluation(evaluation: StudyEvaluation): string {
  const { task, level, split, problems } = evaluation;
  return `${counted(problems, `${level ? `${level} ` : ""}${task} ${split} problem`)}, ${describeDecoding(evaluation)}`;
}

export function baseName(base: string): string {
  return base === "base" ? "The base model" : `The base ${base}`;
}

/** Its author's sentence, or else one made from its stages. */
export function describeCondition({ stages }: StudyResults, condition: StudyCondition): string {
  if (condition.description) return condition.description;
  const later = condition.stages.slice(1).flatMap((id) => stages.find((stage) => stage.id === id) ?? []);
  const legs = later.map(
    ({ label, kind, compute }) => `${stageName(label)} (${kind}, ${counted(compute.steps, "step")})`,
  );
  return `${baseName(condition.base)}, ${legs.length > 0 ? `then ${legs.join(", then ")}` : "with no more training"}.`;
}

/** A label lists the stages so far. */
export function stageName(label: string): string {
  return label.split(" → ").at(-1)!;
}

/** What the intervals do and do not count. */
export function describeNoise(estimates: readonly StudyEstimate[]): string {
  const seeds = distinct(estimates.map(({ bySeed }) => bySeed.length));
  const overSeeds = estimates.filter(({ counts }) => counts !== "problems").length;
  if (overSeeds === 0) return "Intervals count the choice of problems, but not the spread between seeds.";
  const seen = seeds.length === 1 ? `these ${seeds[0]}` : "those that ran";
  const lone = overSeeds < estimates.length ? " Those of one seed count only the choice of problems." : "";
  return `Intervals hold only if other seeds behave like ${seen}.${lone}`;
}
