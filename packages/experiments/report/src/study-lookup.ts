/** What several parts of a study's page need to know. */
import { counted, percent } from "@crosstrain/core";
import {
  intervalName,
  type StudyCondition,
  type StudyEstimate,
  type StudyEvaluation,
  type StudyOutcome,
  type StudyResults,
  type StudyScore,
} from "@crosstrain/results";
import { chooser, withDetail } from "./components.ts";
import type { EstimateRow } from "./estimate-chart.ts";
import { distinct, groupBy } from "./format.ts";
import { valueRange, valueText } from "./format-effects.ts";
import type { Content } from "./markup.ts";
import { GREY, seriesColours } from "./palette.ts";

/** Of the seeds of one figure. More would only cover each other. */
export const MAX_DRAWN = 100;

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
  return distinct(conditions.flatMap(({ base }) => base ?? []));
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
  const conditions = groupBy(results.conditions, ({ base = "" }) => base).flatMap(([, members]) => members);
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

export function intervalLabel(estimates: readonly StudyEstimate[]): string {
  const names = distinct(estimates.map(intervalName));
  return names.length === 1 ? names[0]! : "Interval";
}

/** An estimate as a chart draws it. One value that is not known by problem has no interval. */
export function drawnEstimate(estimate: StudyEstimate): Pick<EstimateRow, "mean" | "interval" | "seeds"> {
  const { mean, low, high, confidence, bySeed } = estimate;
  return {
    mean,
    interval: confidence === 0 ? undefined : { low, high },
    seeds: bySeed.slice(0, MAX_DRAWN).map(({ value }) => value),
  };
}

/** Says so where the seeds are too few for 95%. */
export function rangeText(estimate: StudyEstimate, range: string): string | undefined {
  if (estimate.confidence === undefined) return range;
  return estimate.confidence === 0 ? undefined : `${range} (${intervalName(estimate)})`;
}

export function shareCell(estimate: StudyEstimate | undefined, metric?: StudyOutcome): Content {
  return (
    estimate &&
    withDetail(valueText(estimate.mean, metric), rangeText(estimate, valueRange(estimate, metric)))
  );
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

export function describeDecoding({ metric, temperature, samples }: StudyEvaluation): string | undefined {
  if (metric?.kind === "loss") return "in bits per byte";
  if (samples === undefined) return undefined;
  return temperature === 0
    ? "greedy decoding"
    : `pass@1 over ${counted(samples, "sample")} at temperature ${temperature}`;
}

export function describeEvaluation(evaluation: StudyEvaluation): string {
  const { task, level, split, problems } = evaluation;
  const kind = [level, task, split, "problem"].filter(Boolean).join(" ");
  return [
    problems > 0 ? counted(problems, kind) : "one score for each run, with no scores by problem",
    describeDecoding(evaluation),
  ]
    .filter(Boolean)
    .join(", ");
}

export function baseName(base: string): string {
  return base === "base" ? "The base model" : `The base ${base}`;
}

/**
 * Its author's sentence, or else one made from its stages. A sentence that several conditions share, such as "The same,
 * then RL", cannot stand alone, so it follows that of the condition which it goes on from.
 */
export function describeCondition(results: StudyResults, condition: StudyCondition): string {
  const { description, stages } = condition;
  if (!description) return describeStages(results, condition);
  const alike = results.conditions.filter((other) => other.description === description);
  if (alike.length === 1 || condition.base === undefined) return description;
  const [earlier] = results.conditions
    .filter((other) => other.stages.length < stages.length && stages.includes(other.stages.at(-1)!))
    .filter(
      (other) => other.description && !alike.every((each) => each.stages.includes(other.stages.at(-1)!)),
    )
    .sort((a, b) => b.stages.length - a.stages.length);
  return earlier
    ? `${describeCondition(results, earlier)} ${description}`
    : `${description} ${describeStages(results, condition)}`;
}

function describeStages({ stages }: StudyResults, condition: StudyCondition): string {
  if (condition.base === undefined) return "Trained elsewhere.";
  const later = condition.stages.slice(1).flatMap((id) => stages.find((stage) => stage.id === id) ?? []);
  const legs = later.map(
    ({ label, kind, compute }) =>
      `${stageName(label)} (${kind}${compute.steps > 0 ? `, ${counted(compute.steps, "step")}` : ""})`,
  );
  return `${baseName(condition.base)}, ${legs.length > 0 ? `then ${legs.join(", then ")}` : "with no more training"}.`;
}

/** A label lists the stages so far. */
export function stageName(label: string): string {
  return label.split(" → ").at(-1)!;
}

/** What the intervals do and do not count. */
export function describeNoise(estimates: readonly StudyEstimate[]): string {
  if (estimates.every(({ counts }) => counts === "problems"))
    return "Intervals count the choice of problems, but not the spread between seeds.";
  const problems = estimates.some(({ counts }) => counts !== "seeds") ? " and the choice of problems" : "";
  const isFew = estimates.some(({ confidence }) => confidence !== undefined);
  return `Intervals are of the median run, and count the seeds${problems}.${isFew ? " Fewer than six seeds give less than 95%." : ""}`;
}
