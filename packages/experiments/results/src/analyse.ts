/** From a design and its observations to results. It knows nothing of how the runs were made. */
import { counted, InputError } from "@crosstrain/core";
import type { Candidate, EvaluationPlan, StudyDesign, SweepPlan } from "./design.ts";
import { ALPHA, CONFIDENCE, estimateOf, intervalOf } from "./estimates.ts";
import { listed } from "./figures-in-words.ts";
import { ascending, meanOf, medianOfSorted } from "./moments.ts";
import { type Measure, type Observation, ObservationTable } from "./observations.ts";
import { betterSign, metricOf, outcomeName, type StudyOutcome } from "./outcomes.ts";
import {
  countComparisons,
  keyOf,
  onAnswers,
  onGuards,
  onTargets,
  ownMetric,
  questionsOf,
  type Weighted,
} from "./questions.ts";
import { ranked, recommend, type Trial } from "./recommend.ts";
import { type Contrast, contrastOf, scoreSample } from "./samples.ts";
import {
  STUDY_RESULTS_VERSION,
  type StudyComparison,
  type StudyEstimate,
  type StudyResults,
  type StudyScore,
  type StudySweep,
} from "./study-results.ts";
import { judge } from "./verdicts.ts";

/** Shares of all rollouts that an observation may give beside accuracy, under these metrics. */
export const TRACE_SHARES = ["terminated", "solvedAfterBacktrack"] as const;

function failingBaselines(evaluation: EvaluationPlan | undefined): { baseline: string; only: string[] }[] {
  return (evaluation?.baselines ?? [])
    .map(({ name, failures = [] }) => ({ baseline: name, only: failures }))
    .filter(({ only }) => only.length > 0);
}

class Analysis {
  readonly comparisons: number;
  /** By control, its median on validation problems. */
  readonly #levels = new Map<string, number>();

  constructor(
    readonly design: StudyDesign,
    readonly table: ObservationTable,
  ) {
    this.comparisons = countComparisons(design);
  }

  measureOf(evaluation: string, outcome: StudyOutcome | undefined): Measure {
    const isOwn = outcomeName(outcome) === outcomeName(ownMetric(this.design, evaluation));
    return { evaluation, metric: isOwn ? undefined : outcomeName(outcome) };
  }

  contrast(question: Weighted, only?: string[]): Contrast | undefined {
    const { parts, outcome } = question;
    const measures = parts.map(({ evaluation, weight }) => ({
      ...this.measureOf(evaluation, outcome),
      weight,
      only,
    }));
    return contrastOf(this.table, question, measures, metricOf(outcome).bounds);
  }

  judge(weighted: Weighted): StudyComparison | undefined {
    const { parts: _, ...question } = weighted;
    const contrast = this.contrast(weighted);
    if (!contrast) return undefined;
    const evaluation = this.design.evaluations.find(({ name }) => name === question.evaluation);
    return {
      ...judge(question, contrast, this.comparisons),
      whereBaselineFails: (contrast.overProblems ? failingBaselines(evaluation) : []).map(
        ({ baseline, only }) => ({
          baseline,
          problems: only.length,
          difference: estimateOf(this.contrast(weighted, only)!),
        }),
      ),
    };
  }

  score(condition: string, plan: EvaluationPlan): StudyScore[] {
    const { name: evaluation, metric } = plan;
    const estimate = (measure: Partial<Measure>): StudyEstimate | undefined => {
      const sample = scoreSample(this.table, condition, { evaluation, ...measure }, metricOf(metric).bounds);
      return sample && estimateOf(sample);
    };
    const own = estimate({});
    if (!own) return [];
    const key =
      metric?.kind === "loss" ? "loss" : (metric?.kind ?? "accuracy") === "accuracy" ? "accuracy" : "value";
    return [
      {
        evaluation,
        [key]: own,
        ...Object.fromEntries(TRACE_SHARES.map((share) => [share, estimate({ metric: share })])),
        whereBaselineFails: failingBaselines(plan).map(({ baseline, only }) => ({
          baseline,
          problems: only.length,
          accuracy: estimate({ only })!,
        })),
        reasons: [],
        examples: [],
      },
    ];
  }

  /** Its gain over its control, from that control's level. So a candidate with fewer seeds gains nothing by their luck. */
  standing({ condition, control }: Candidate): Pick<Trial, "standing" | "meanGain" | "level"> {
    const question = onTargets(this.design, condition, control, "validation");
    const gain = this.contrast(question);
    if (!gain) return { standing: -Number.MAX_VALUE, meanGain: 0, level: -Number.MAX_VALUE };
    const direction = betterSign(question.outcome);
    if (!this.#levels.has(control)) {
      const runs = this.contrast({ ...question, treatment: control })!.sides.control;
      this.#levels.set(control, medianOfSorted(ascending(runs)));
    }
    const level = direction * this.#levels.get(control)!;
    const standing = level + direction * medianOfSorted(gain.sorted);
    return { level, standing, meanGain: direction * meanOf(gain.sorted) };
  }

  isAhead(best: Candidate, other: Candidate): boolean {
    const question = onTargets(this.design, best.condition, other.condition, "validation");
    const contrast = this.contrast(question);
    if (!contrast) return false;
    const { low, high } = intervalOf(contrast, ALPHA);
    const lead = betterSign(question.outcome) === 1 ? low : -high;
    if (contrast.seeds > 1) return lead > 0;
    // One seed shows nothing of how seeds differ, so it must trail by more than the leader's own runs do.
    const own = this.contrast({ ...question, control: best.condition })!.sides.control;
    return own.length > 2 && lead > Math.max(...own) - Math.min(...own);
  }

  trial(candidate: Candidate, judged: Map<string, StudyComparison>): Trial[] {
    const { design } = this;
    const { condition, control, filler } = candidate;
    const confirmation = judged.get(keyOf(onTargets(design, condition, control, "test")));
    if (!confirmation) return [];
    const gain = filler && this.judge(onTargets(design, filler, control, "test"));
    const lead = filler && this.judge({ ...onTargets(design, condition, filler, "test"), effect: undefined });
    const answers = onAnswers(design, candidate);
    return [
      {
        candidate,
        answers: answers && this.judge(answers),
        ...this.standing(candidate),
        confirmation,
        guards: onGuards(design, candidate).map((question) => judged.get(keyOf(question))),
        overfit: design.overfitted?.get(control),
        filler: gain && lead ? { gain, lead } : undefined,
      },
    ];
  }

  /** `trials` come best first. */
  sweep(plan: SweepPlan, trials: Trial[], recommended: StudyComparison | undefined): StudySweep[] {
    const isPoint = ({ candidate: { condition, control } }: Trial): boolean =>
      control === plan.control && plan.points.some((point) => point.condition === condition);
    const best = trials.find(isPoint);
    if (!best) return [];
    const { evaluation, outcome } = onTargets(this.design, plan.control, plan.control, "validation");
    const points = plan.points.flatMap((point) => {
      const contrast = this.contrast(onTargets(this.design, point.condition, plan.control, "validation"));
      return contrast ? [{ ...point, difference: estimateOf(contrast) }] : [];
    });
    const { candidate, confirmation } = best;
    return [
      {
        ...plan,
        validation: evaluation,
        test: confirmation.evaluation,
        outcome,
        points,
        chosen: candidate.condition,
        confirmation: confirmation.name,
        recommended: confirmation === recommended,
      },
    ];
  }

  /** Names the runs and the problems that a verdict had to do without. */
  gapsOf(evaluation: string): string[] {
    const sides = this.design.conditions
      .map(({ name }) => ({ condition: name, seeds: this.table.seedsOf(name, [{ evaluation }]) }))
      .filter(({ seeds }) => seeds.length > 0);
    if (this.table.problemsOf(evaluation).length === 0) return [];
    const { unpaired } = this.table.summarise(sides, { evaluation });
    if (unpaired.length === 0) return [];
    return [
      `Not every run has ${counted(unpaired.length, "problem")} of ${evaluation}: ${listed(unpaired)}. ` +
        "A figure counts the problems that all its runs have, or each run's own where they share none.",
    ];
  }
}

function missingRuns({ design, table }: Analysis): { seeds: number[]; notes: string[] } {
  const measured = (condition: string, evaluation: string): number[] =>
    table.seedsOf(condition, [{ evaluation }]);
  const own = design.conditions.map(({ name }) => ({
    condition: name,
    seeds: ascending(new Set(design.evaluations.flatMap((each) => measured(name, each.name)))),
  }));
  const all = ascending(new Set(own.flatMap(({ seeds }) => seeds)));
  const gaps = new Map<string, string[]>();
  const note = (condition: string, what: string, wanted: number[], found: Set<number>): void => {
    const lacking = wanted.filter((seed) => !found.has(seed));
    const gap = `${what} seed ${listed(lacking)}`;
    if (lacking.length > 0) gaps.set(gap, [...(gaps.get(gap) ?? []), condition]);
  };
  for (const { condition, seeds } of own) {
    if (!design.dropsConditions) note(condition, "run of", all, new Set(seeds));
    for (const { name } of design.evaluations)
      note(condition, `score on ${name} in`, seeds, new Set(measured(condition, name)));
  }
  const notes = [...gaps].map(
    ([gap, names]) => `${listed(names)} ${names.length > 1 ? "have" : "has"} no ${gap}.`,
  );
  return { seeds: all, notes };
}

/** Reads the observations once. The results have no stages, which whoever made the runs may add. */
export function analyse(design: StudyDesign, observations: Iterable<Observation>): StudyResults {
  const table = new ObservationTable(observations);
  const analysis = new Analysis(design, table);
  const conditions = design.conditions.map(({ name, description }) => ({
    name,
    description,
    stages: [],
    compute: { steps: 0, rollouts: 0, tokens: 0 },
    scores: design.evaluations.flatMap((evaluation) => analysis.score(name, evaluation)),
  }));
  const asked = questionsOf(design).map((question) => ({ question, comparison: analysis.judge(question) }));
  const unanswered = asked.filter(({ comparison }) => !comparison).map(({ question }) => question);
  const declared = unanswered.find(({ name }) => design.comparisons.some((plan) => plan.name === name));
  if (declared) {
    const { name, treatment, control, evaluation } = declared;
    throw new InputError(`${name} needs a run of both ${treatment} and ${control} on ${evaluation}.`);
  }
  const comparisons = asked.flatMap(({ comparison }) => comparison ?? []);
  const judged = new Map(comparisons.map((comparison) => [keyOf(comparison), comparison]));
  const trials = ranked((design.choice?.candidates ?? []).flatMap((each) => analysis.trial(each, judged)));
  const [best] = trials;
  const recommendation = best && recommend(trials, (first, other) => analysis.isAhead(first, other));
  const confirmed = recommendation?.recommended ? best!.confirmation : undefined;
  const sweeps = (design.sweeps ?? []).flatMap((plan) => analysis.sweep(plan, trials, confirmed));
  const ofTrials = trials.flatMap(({ confirmation, guards }) => [
    confirmation,
    ...guards.flatMap((each) => each ?? []),
  ]);
  const { seeds, notes: missing } = missingRuns(analysis);
  const notes = [
    ...missing,
    ...design.evaluations.flatMap(({ name }) => analysis.gapsOf(name)),
    ...unanswered.map(({ name }) => `${name} has no verdict, since a side has no score there.`),
  ];
  return {
    format: "crosstrain-study-results",
    formatVersion: STUDY_RESULTS_VERSION,
    name: design.name,
    question: design.question,
    confidence: CONFIDENCE,
    seeds,
    recommendation,
    notes: notes.length > 0 ? notes : undefined,
    evaluations: design.evaluations.map(({ baselines = [], ...evaluation }) => ({
      ...evaluation,
      problems: table.problemsOf(evaluation.name).length,
      baselines: baselines.map(({ failures, ...baseline }) => ({ ...baseline, failed: failures?.length })),
    })),
    conditions,
    comparisons: [...new Set([...ofTrials, ...comparisons])],
    sweeps: sweeps.length > 0 ? sweeps : undefined,
    stages: [],
  };
}
