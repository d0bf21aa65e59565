/** Sets conditions against each other, in the outcome that each comparison named beforehand. */
import { InputError } from "@crosstrain/core";
import {
  areaUnder,
  betterSign,
  type BySeed,
  countComparisons,
  type CurveOutcome,
  estimateOf,
  isCurveOutcome,
  joinCurves,
  judge,
  type LearningCurve,
  mapBySeed,
  problemDifferences,
  rounded,
  seedDifferences,
  type SeedSample,
  stepsTo,
  type StudyComparison,
  type StudyResults,
  type StudySweep,
  type SweepPlan,
} from "@crosstrain/results";
import { passAtK } from "@crosstrain/rewards";
import type { ProblemSet } from "../data/problem-set.ts";
import type { ConditionOutline } from "../plan/outline.ts";
import { baselineFailures, type Evidence, measurementsOf, paperOf, talliesOf } from "./evidence.ts";

type Planned = Evidence["comparisons"][number];

interface Contrast extends Pick<StudyComparison, "whereBaselineFails" | "unreached" | "paper"> {
  sample: SeedSample;
}

interface Sides {
  treatment: ConditionOutline;
  control: ConditionOutline;
  set: ProblemSet;
}

function learningCurves(
  plan: ConditionOutline,
  { task, evaluation }: ProblemSet,
  { metric }: CurveOutcome,
  { seeds }: Evidence,
): Map<number, LearningCurve> {
  const { level } = evaluation.selection;
  const isWanted = (name: string): boolean => {
    if (metric) return name === metric;
    const [, ofTask, ofLevel] = /^validation\/(.+)\/([^/]+)\/accuracy$/.exec(name) ?? [];
    return ofTask === task && (!level || ofLevel === level);
  };
  return new Map(
    [...seeds].map(([seed, records]) => {
      const stages = plan.training.slice(1).map((id) => records.get(id)!);
      const curve = joinCurves(
        stages.map(({ compute, curves }) => ({
          steps: compute.steps,
          curves: curves.filter((each) => isWanted(each.metric)),
        })),
      );
      if (curve.points.length > 0) return [seed, curve];
      const recorded = [...new Set(stages.flatMap(({ curves }) => curves.map((each) => each.metric)))];
      throw new InputError(
        `${plan.name} has no learning curve of ${metric ?? `validation accuracy on ${task}`}. Have its stages validate ` +
          `on that task, or give the outcome one of their metrics: ${recorded.join(", ") || "they recorded none"}.`,
      );
    }),
  );
}

function contrastCurves(
  { treatment, control, set }: Sides,
  outcome: CurveOutcome,
  evidence: Evidence,
): Contrast {
  const ours = learningCurves(treatment, set, outcome, evidence);
  const theirs = learningCurves(control, set, outcome, evidence);
  const differences = (read: (curve: LearningCurve) => number, scale?: number): SeedSample => {
    const values = (curves: typeof ours): Map<number, number> =>
      new Map([...curves].map(([seed, curve]) => [seed, read(curve)]));
    return seedDifferences(values(ours), values(theirs), scale);
  };
  const curves = [...ours.values(), ...theirs.values()];
  if (outcome.kind === "area") {
    const highest = curves.reduce(
      (most, { points }) => Math.max(most, ...points.map(({ value }) => Math.abs(value))),
      1,
    );
    return { sample: differences(areaUnder, highest), whereBaselineFails: [] };
  }
  // Both sides get the longer one's steps, or the shorter would gain from stopping early.
  const horizon = Math.max(...curves.map(({ steps }) => steps));
  const unreached = (side: typeof ours): number =>
    [...side.values()].filter((curve) => stepsTo(curve, outcome.threshold) === undefined).length;
  return {
    sample: differences((curve) => stepsTo(curve, outcome.threshold) ?? horizon, horizon),
    unreached: { treatment: unreached(ours), control: unreached(theirs) },
    whereBaselineFails: [],
  };
}

function contrastPassRates({ treatment, control, set }: Sides, k: number, evidence: Evidence): Contrast {
  const rates = (plan: ConditionOutline): BySeed<number> =>
    mapBySeed(talliesOf(measurementsOf(plan, set, evidence), "solved"), ({ samples, correct }) =>
      passAtK(samples, correct, Math.min(k, samples)),
    );
  const [ours, theirs] = [rates(treatment), rates(control)];
  const [ourPaper, theirPaper] = [treatment, control].map((plan) => paperOf(plan, set.evaluation.name));
  return {
    sample: problemDifferences(ours, theirs),
    paper:
      k > 1 || ourPaper === undefined || theirPaper === undefined
        ? undefined
        : rounded(ourPaper - theirPaper),
    whereBaselineFails: baselineFailures(set).map(({ keep, ...rest }) => ({
      ...rest,
      difference: estimateOf(problemDifferences(keep(ours), keep(theirs))),
    })),
  };
}

function contrastOf(
  { treatment, control, evaluation, outcome }: Omit<Planned, "name">,
  evidence: Evidence,
): Contrast {
  const conditionNamed = (wanted: string): ConditionOutline =>
    evidence.conditions.find(({ name }) => name === wanted)!;
  const sides = {
    treatment: conditionNamed(treatment),
    control: conditionNamed(control),
    set: evidence.sets.find((set) => set.evaluation.name === evaluation)!,
  };
  return isCurveOutcome(outcome)
    ? contrastCurves(sides, outcome, evidence)
    : contrastPassRates(sides, outcome?.kind === "pass@k" ? outcome.k : 1, evidence);
}

function comparisonOf({ effect, ...planned }: Planned, evidence: Evidence): StudyComparison {
  const { settle, comparisons, sweeps } = evidence;
  const { sample, ...details } = contrastOf(planned, evidence);
  const rule = settle && {
    ...settle,
    effect: effect ?? rounded(settle.effect * (planned.outcome?.kind === "steps" ? sample.range.high : 1)),
    comparisons: countComparisons(comparisons.length, sweeps),
  };
  const sides = planned.outcome && planned.outcome.kind !== "accuracy" ? sample.sides : undefined;
  return { ...planned, difference: estimateOf(sample), sides, ...judge(sample, rule), ...details };
}

function sweepOf(plan: SweepPlan, evidence: Evidence): { sweep: StudySweep; confirmation: StudyComparison } {
  const { control, validation, test, outcome } = plan;
  const points = plan.points.map((point) => ({
    ...point,
    difference: estimateOf(
      contrastOf({ treatment: point.condition, control, evaluation: validation, outcome }, evidence).sample,
    ),
  }));
  const gain = ({ difference }: (typeof points)[number]): number => betterSign(outcome) * difference.mean;
  const chosen = points.reduce((best, point) => (gain(point) > gain(best) ? point : best)).condition;
  const confirmation = comparisonOf(
    {
      name: `${chosen} against ${control}, on test problems`,
      treatment: chosen,
      control,
      evaluation: test,
      // Learning curves come from validation problems, so a point chosen by its curve is confirmed by its accuracy.
      outcome: isCurveOutcome(outcome) ? undefined : outcome,
    },
    evidence,
  );
  const recommended = confirmation.verdict === "higher";
  return { sweep: { ...plan, points, chosen, confirmation: confirmation.name, recommended }, confirmation };
}

/** The sweeps' confirmations come first, the best of them foremost, since the first comparison is the study's answer. */
export function compare(evidence: Evidence): Pick<StudyResults, "comparisons" | "sweeps"> {
  const swept = (evidence.sweeps ?? [])
    .map((plan) => sweepOf(plan, evidence))
    .sort((a, b) => Number(b.sweep.recommended) - Number(a.sweep.recommended));
  return {
    comparisons: [
      ...swept.map(({ confirmation }) => confirmation),
      ...evidence.comparisons.map((planned) => comparisonOf(planned, evidence)),
    ],
    sweeps: swept.length > 0 ? swept.map(({ sweep }) => sweep) : undefined,
  };
}
