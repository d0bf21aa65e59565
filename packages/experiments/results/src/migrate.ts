/**
 * Results of formats 1 and 2, judged again. Their verdicts trusted a few seeds to bound a mean. Each of their figures
 * has its seeds' values, and an interval from which the margin over problems can be taken, which is all that it takes.
 */
import { without } from "@crosstrain/files";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { z } from "zod";
import { ALPHA, estimateOf, type SeedSample } from "./estimates.ts";
import { studentMargin, varianceOf } from "./moments.ts";
import { betterSign, intervalSchema, unitOf } from "./outcomes.ts";
import { ranked, recommend, type Trial } from "./recommend.ts";
import { seedSample } from "./samples.ts";
import { measuredOf, STUDY_RESULTS_VERSION, type StudyEstimate, type StudyResults } from "./study-results.ts";
import { fallFromBest } from "./validation-curves.ts";
import { judge } from "./verdicts.ts";

const formerEstimate = intervalSchema.extend({
  mean: z.number(),
  counts: z.string(),
  /** Student's interval over the seeds, with the margin over problems. Format 1 has it as `low` and `high`. */
  steady: intervalSchema.optional(),
  bySeed: z.array(z.object({ seed: z.number(), value: z.number() })).min(1),
});

function sampleOf(estimate: z.infer<typeof formerEstimate>, isDifference: boolean): SeedSample {
  const { mean, counts, bySeed, steady: { low, high } = estimate } = estimate;
  const values = bySeed.map(({ value }) => value);
  const sample = {
    ...seedSample(
      bySeed.map(({ seed }) => seed),
      values,
    ),
    mean,
  };
  if (counts === "seeds") return sample;
  const overSeeds = values.length > 1 ? studentMargin(varianceOf(values), values.length, ALPHA) : 0;
  const left = (margin: number, level: number): number =>
    (Math.sqrt(Math.max(0, margin ** 2 - overSeeds ** 2)) * normalQuantile(level / 2, 0, 1)) /
    normalQuantile(ALPHA / 2, 0, 1);
  return {
    ...sample,
    range: { low: isDifference ? -1 : 0, high: 1 },
    overProblems: (level) => ({ below: left(mean - low, level), above: left(high - mean, level) }),
  };
}

function withEstimates(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.map((inner) => withEstimates(inner));
  if (typeof value !== "object" || value === null) return value;
  const former = "counts" in value ? formerEstimate.safeParse(value).data : undefined;
  if (former) return estimateOf(sampleOf(former, key === "difference"));
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [
      name,
      name === "stages" ? inner : withEstimates(inner, name),
    ]),
  );
}

function trialsOf(results: StudyResults): Trial[] {
  const { sweeps = [], comparisons, conditions, evaluations } = results;
  return sweeps.flatMap(({ name, key, control, validation, outcome, points, chosen, confirmation }) => {
    const point = points.find(({ condition }) => condition === chosen);
    const confirmed = comparisons.find((comparison) => comparison.name === confirmation);
    const score = conditions
      .find((each) => each.name === control)
      ?.scores.find((each) => each.evaluation === validation);
    if (!point || !confirmed) return [];
    const level = score && unitOf(outcome) === "points" ? measuredOf(score).median : 0;
    const setting = key === "share" ? undefined : `${name}: ${point.value}`;
    return {
      candidate: { condition: chosen, control, setting },
      level,
      standing: level + betterSign(outcome) * point.difference.median,
      meanGain: betterSign(outcome) * point.difference.mean,
      confirmation: confirmed,
      guards: [],
      overfit: fallFromBest(results, control, evaluations.find((each) => each.name === validation) ?? {}),
    };
  });
}

/** `check` gives the schema's verdict on the results, once their estimates have today's shape. */
export function migrate(stored: object, check: (value: unknown) => StudyResults): StudyResults {
  const shaped = withEstimates(stored) as { comparisons?: unknown };
  const lacking = { sides: { treatment: 0, control: 0 }, runs: { treatment: 0, control: 0 } };
  const results = check({
    ...shaped,
    formatVersion: STUDY_RESULTS_VERSION,
    comparisons: Array.isArray(shaped.comparisons)
      ? shaped.comparisons.map((comparison: object) => ({ ...lacking, ...comparison }))
      : shaped.comparisons,
  });
  const former = (stored as { comparisons: { difference: unknown; sides?: object }[] }).comparisons;
  const { conditions, sweeps = [] } = results;
  const count = sweeps.reduce((sum, { points }) => sum + points.length - 1, results.comparisons.length);

  results.comparisons = results.comparisons.map((comparison, place) => {
    const runsOf = (side: "treatment" | "control"): number[] => {
      const scores = conditions.find(({ name }) => name === comparison[side])?.scores;
      const score = scores?.find(({ evaluation }) => evaluation === comparison.evaluation);
      const isOwn = score && !former[place]!.sides;
      const { bySeed }: StudyEstimate = isOwn ? measuredOf(score) : comparison.difference;
      return bySeed.map(({ value }) => (isOwn ? value : comparison.sides[side]));
    };
    const sample = sampleOf(formerEstimate.parse(former[place]!.difference), true);
    const sides = { treatment: runsOf("treatment"), control: runsOf("control") };
    return {
      ...judge(without(["moreSeeds"], comparison) as typeof comparison, { ...sample, sides }, count),
      whereBaselineFails: comparison.whereBaselineFails,
    };
  });

  const trials = ranked(trialsOf(results));
  if (trials.length === 0) return results;
  // They kept no differences between candidates, so none is told from the best.
  const recommendation = recommend(trials, () => false);
  const answer = trials[0]!.confirmation;
  return {
    ...results,
    recommendation,
    comparisons: [...new Set([answer, ...results.comparisons])],
    sweeps: sweeps.map((sweep) => ({
      ...sweep,
      recommended: recommendation.recommended && sweep.confirmation === answer.name,
    })),
  };
}
