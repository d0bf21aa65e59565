/** The comparisons that a design makes, and how many share its allowed error. */
import { InputError } from "@crosstrain/core";
import { answersOf, type Candidate, type Choice, DEFAULT_TOLERANCE, type StudyDesign } from "./design.ts";
import { isCurveOutcome, metricOf, outcomeName, type StudyOutcome } from "./outcomes.ts";
import type { Question } from "./verdicts.ts";

type Plan = Pick<StudyDesign, "conditions" | "evaluations" | "comparisons" | "choice" | "effect">;

/** A question with the evaluations whose weighted mean it is about. */
export type Weighted = Question & { parts: { evaluation: string; weight?: number }[] };

export function ownMetric({ evaluations }: Plan, evaluation: string): StudyOutcome | undefined {
  return evaluations.find(({ name }) => name === evaluation)?.metric;
}

export const keyOf = ({ treatment, control, evaluation, outcome }: Question): string =>
  JSON.stringify([treatment, control, evaluation, outcomeName(outcome)]);

function targetsOn(design: Plan, { targets, outcome: asked }: Choice, split: "validation" | "test") {
  const parts = targets.map((target) => ({
    evaluation: target[split] ?? target.test,
    weight: target.weight,
  }));
  const own = parts.map(({ evaluation }) => ownMetric(design, evaluation));
  const scales = own.map(metricOf).map(({ unit, direction }) => `${unit} ${direction}`);
  const odd = parts[scales.findIndex((scale) => scale !== scales[0])];
  if (odd) {
    throw new InputError(
      `The targets ${parts[0]!.evaluation} and ${odd.evaluation} differ in their unit or direction, so they have no weighted mean. Make one of them a guard.`,
    );
  }
  const outcome = (split === "test" && isCurveOutcome(asked) ? undefined : asked) ?? own[0];
  return { parts, outcome, evaluation: parts.map(({ evaluation }) => evaluation).join(" + ") };
}

/** One condition against another on the choice's targets. */
export function onTargets(
  design: Plan,
  treatment: string,
  control: string,
  split: "validation" | "test",
): Weighted {
  const { choice, effect } = design;
  const isChecked = split === "test" && choice!.targets.some(({ validation }) => validation);
  const name = `${treatment} against ${control}${isChecked ? ", on test problems" : ""}`;
  return { name, treatment, control, effect, ...targetsOn(design, choice!, split) };
}

/** The same on the targets' answers, if they are measured by loss and all have some. */
export function onAnswers(design: Plan, { condition, control }: Candidate): Weighted | undefined {
  const targets = design.choice!.targets.map(({ test, weight }) => ({ test: answersOf(test), weight }));
  if (!targets.every(({ test }) => design.evaluations.some(({ name }) => name === test))) return undefined;
  const choice = { ...design.choice!, targets, outcome: undefined };
  return onTargets({ ...design, effect: undefined, choice }, condition, control, "test");
}

export function onGuards(design: Plan, { condition, control }: Candidate): Weighted[] {
  return (design.choice!.guards ?? []).map(({ evaluation, tolerance = DEFAULT_TOLERANCE }) => ({
    name: `${condition} against ${control}, on the guard ${evaluation}`,
    treatment: condition,
    control,
    evaluation,
    outcome: ownMetric(design, evaluation),
    tolerance,
    parts: [{ evaluation }],
  }));
}

/** Each once. One that is both declared and the choice's keeps its declared name. */
export function questionsOf(design: Plan): Weighted[] {
  const implied = (design.choice?.candidates ?? []).flatMap((candidate) => [
    onTargets(design, candidate.condition, candidate.control, "test"),
    ...onGuards(design, candidate),
  ]);
  const byKey = new Map(implied.map((question) => [keyOf(question), question]));
  const declared = design.comparisons.map((plan): Weighted => {
    const { evaluation, outcome = ownMetric(design, evaluation), effect = design.effect } = plan;
    const question = { ...plan, outcome, effect, parts: [{ evaluation }] };
    return { ...question, tolerance: byKey.get(keyOf(question))?.tolerance };
  });
  for (const question of declared) byKey.delete(keyOf(question));
  return [...declared, ...byKey.values()];
}

/**
 * A choice counts every condition but one as a candidate. The same runs then get the same verdicts from a table,
 * which does not say that one of its conditions is the untrained model.
 */
export function countComparisons(design: Plan): number {
  const { conditions, choice } = design;
  const inChoice = choice ? (conditions.length - 1) * (1 + (choice.guards?.length ?? 0)) : 0;
  return Math.max(1, inChoice, new Set(questionsOf(design).map(keyOf)).size);
}
