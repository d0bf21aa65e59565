/** A study's outline with its seeds' records, as a design and observations for the analysis. */
import { InputError } from "@crosstrain/core";
import {
  areaUnder,
  type ComparisonPlan,
  type CurveOutcome,
  followsTarget,
  isCurveOutcome,
  isLossCurve,
  joinCurves,
  type LearningCurve,
  meanOf,
  type Observation,
  outcomeName,
  rounded,
  stepsTo,
  type StudyDesign,
  type StudyEvaluation,
  type StudyOutcome,
  TRACE_SHARES,
} from "@crosstrain/results";
import { passAtK } from "@crosstrain/rewards";
import { reportedPlan } from "../command/reported-scores.ts";
import { describeProblemSet, type ProblemSet } from "../data/problem-set.ts";
import type { ConditionOutline, Outline } from "../plan/outline.ts";
import type { SeedRecords } from "./run-folder.ts";
import type { Measurement } from "./stage-record.ts";

export interface Evidence extends Outline {
  /** At least one seed has every stage. */
  seeds: Map<number, SeedRecords>;
}

export function evaluationOf(set: ProblemSet): StudyEvaluation {
  const isLoss = set.evaluation.decoding.samples === 0;
  return { ...describeProblemSet(set), ...(isLoss && { metric: { kind: "loss" }, baselines: [] }) };
}

export function stageIdsOf({ training, measuring }: ConditionOutline): string[] {
  return [...training, ...measuring.map(({ id }) => id)];
}

/** The seeds in which a condition has finished. */
export function runsOf(plan: ConditionOutline, { seeds }: Pick<Evidence, "seeds">): [number, SeedRecords][] {
  return [...seeds].filter(([, records]) => stageIdsOf(plan).every((id) => records.has(id)));
}

export function measurementsOf(
  plan: ConditionOutline,
  set: ProblemSet,
  evidence: Evidence,
): [number, Measurement][] {
  const stage = plan.measuring.find(({ evaluations }) => evaluations.includes(set.evaluation.name))!;
  const place = stage.evaluations.indexOf(set.evaluation.name);
  return runsOf(plan, evidence).map(([seed, records]) => [seed, records.get(stage.id)!.measurements[place]!]);
}

function learningCurves(
  condition: string,
  evaluation: string,
  { metric }: CurveOutcome,
  evidence: Evidence,
): [number, LearningCurve][] {
  const plan = evidence.conditions.find(({ name }) => name === condition)!;
  const target = evaluationOf(evidence.sets.find((set) => set.evaluation.name === evaluation)!);
  const isWanted = (name: string): boolean =>
    metric ? name === metric : followsTarget(name, { ...target, metric: undefined });
  return runsOf(plan, evidence).map(([seed, records]) => {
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
      `${plan.name} has no learning curve of ${metric ?? `validation accuracy on ${target.task}`}. Have its stages validate ` +
        `on that task, or give the outcome one of their metrics: ${recorded.join(", ") || "they recorded none"}.`,
    );
  });
}

/** The steps to a threshold, for each run. Undefined for one that never reached it. */
export function stepsOfRuns(
  condition: string,
  evaluation: string,
  outcome: Extract<StudyOutcome, { kind: "steps" }>,
  evidence: Evidence,
): [number, number | undefined][] {
  return learningCurves(condition, evaluation, outcome, evidence).map(([seed, curve]) => [
    seed,
    stepsTo(curve, outcome.threshold, isLossCurve(outcome.metric)),
  ]);
}

interface Asked {
  condition: string;
  evaluation: string;
  outcome: StudyOutcome;
}

/** The outcomes that the study names beside its evaluations' own metrics, each once. */
function askedOf({ comparisons, choice }: Evidence): Asked[] {
  const ofChoice = (choice?.candidates ?? []).flatMap(({ condition, control, filler }) =>
    choice!.targets.flatMap(({ validation, test }) =>
      (isCurveOutcome(choice!.outcome) ? [validation ?? test] : [validation ?? test, test]).map(
        (evaluation) => ({
          sides: [condition, control, filler ?? control],
          evaluation,
          outcome: choice!.outcome,
        }),
      ),
    ),
  );
  const asked = [
    ...ofChoice,
    ...comparisons.map((each) => ({ ...each, sides: [each.treatment, each.control] })),
  ].flatMap(({ sides, evaluation, outcome }) =>
    outcome && outcome.kind !== "accuracy" && outcome.kind !== "loss"
      ? sides.map((condition) => ({ condition, evaluation, outcome }))
      : [],
  );
  return [...new Map(asked.map((each) => [JSON.stringify(each), each])).values()];
}

/** A run that never reaches a threshold takes the steps of the longest, or a shorter one would gain from stopping early. */
function horizonOf(outcome: CurveOutcome, evidence: Evidence): number {
  const curves = askedOf(evidence)
    .filter((each) => outcomeName(each.outcome) === outcomeName(outcome))
    .flatMap(({ condition, evaluation }) => learningCurves(condition, evaluation, outcome, evidence));
  return Math.max(...curves.map(([, { steps }]) => steps));
}

function* askedObservations(
  { condition, evaluation, outcome }: Asked,
  evidence: Evidence,
): Generator<Observation> {
  const where = { condition, evaluation, metric: outcomeName(outcome) };
  if (outcome.kind === "area") {
    for (const [seed, curve] of learningCurves(condition, evaluation, outcome, evidence))
      yield { ...where, seed, value: areaUnder(curve) };
  } else if (outcome.kind === "steps") {
    const horizon = horizonOf(outcome, evidence);
    for (const [seed, value = horizon] of stepsOfRuns(condition, evaluation, outcome, evidence))
      yield { ...where, seed, value };
  } else if (outcome.kind === "pass@k") {
    const plan = evidence.conditions.find(({ name }) => name === condition)!;
    const set = evidence.sets.find((each) => each.evaluation.name === evaluation)!;
    for (const [seed, { rollouts, solved }] of measurementsOf(plan, set, evidence)) {
      for (const [place, samples] of rollouts.entries()) {
        const value = passAtK(samples, solved[place]!, Math.min(outcome.k, samples));
        yield { ...where, seed, problem: set.problems[place]!.id, value };
      }
    }
  }
}

/** A ratio's linear form. The mean is all the bits over all the bytes, and the spread is not that of the rows' lengths. */
function lossesOf(bits: number[], bytes: number[]): number[] {
  const length = meanOf(bytes);
  const ratio = meanOf(bits) / length;
  return bits.map((each, place) => ratio + (each - ratio * bytes[place]!) / length);
}

export function* observationsOf(evidence: Evidence): Generator<Observation> {
  for (const plan of evidence.conditions) {
    for (const set of evidence.sets) {
      for (const [seed, measurement] of measurementsOf(plan, set, evidence)) {
        const { rollouts, solved, bits, bytes, reported } = measurement;
        const values =
          reported?.values ??
          (bits ? lossesOf(bits, bytes!) : solved.map((count, place) => count / rollouts[place]!));
        const problems = reported?.problems ?? set.problems.map(({ id }) => id);
        for (const [place, id] of problems.entries()) {
          const where = {
            condition: plan.name,
            seed,
            evaluation: set.evaluation.name,
            problem: id ?? undefined,
          };
          yield { ...where, value: values[place]! };
          for (const metric of TRACE_SHARES) {
            const counts = measurement[metric];
            if (counts) yield { ...where, metric, value: counts[place]! / rollouts[place]! };
          }
        }
      }
    }
  }
  for (const asked of askedOf(evidence)) yield* askedObservations(asked, evidence);
}

/** Undefined for an evaluation that the study scores itself. */
export function asReported(set: ProblemSet, evidence: Evidence): ReturnType<typeof reportedPlan> | undefined {
  if (!set.evaluation.selection.reported) return undefined;
  const runs = evidence.conditions.flatMap((plan) =>
    measurementsOf(plan, set, evidence).map(([seed, { reported }]) => ({
      ...reported!,
      condition: plan.name,
      seed,
    })),
  );
  return reportedPlan(set, runs);
}

export function designOf(evidence: Evidence): StudyDesign {
  const { name, question, conditions, sets, comparisons, choice, sweeps, settle } = evidence;
  // For steps, the study's smallest effect is a share of the run.
  const withEffect = ({ outcome, ...plan }: ComparisonPlan): ComparisonPlan => {
    const isShare = outcome?.kind === "steps" && plan.effect === undefined && settle?.effect;
    return { ...plan, outcome, ...(isShare && { effect: rounded(isShare * horizonOf(outcome, evidence)) }) };
  };
  return {
    name,
    question,
    conditions,
    evaluations: sets.map((set) => {
      const reported = asReported(set, evidence);
      if (reported) return reported.plan;
      const evaluation = evaluationOf(set);
      const baselines = set.baselines.map(({ failures, ...baseline }) => ({
        ...baseline,
        failures: failures?.map((place) => set.problems[place]!.id),
      }));
      return { ...evaluation, baselines: evaluation.metric ? [] : baselines };
    }),
    comparisons: comparisons.map(withEffect),
    choice,
    sweeps,
    effect: settle?.effect,
  };
}
