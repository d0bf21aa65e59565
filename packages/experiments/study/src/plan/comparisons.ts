import type { Evaluation } from "@crosstrain/backends";
import type { Complain, KeyPath } from "@crosstrain/files";
import { isCurveOutcome, outcomeName, type StudyOutcome } from "@crosstrain/results";
import { requireKnown } from "./require-known.ts";
import type { StudyFileContent } from "./study-schema.ts";
import type { Comparison, Condition } from "./study.ts";

export interface Compared {
  content: StudyFileContent;
  conditions: Condition[];
  evaluations: Evaluation[];
  complain: Complain;
}

/** Refuses an outcome that these conditions could not yield. */
export function checkOutcome(
  outcome: StudyOutcome | undefined,
  sides: string[],
  evaluation: string,
  place: KeyPath,
  compared: Compared,
): void {
  const { conditions, evaluations, complain } = compared;
  const {
    selection,
    decoding,
    metric = outcome?.kind,
  } = evaluations.find(({ name }) => name === evaluation)!;
  if (outcome && selection.reported)
    throw complain(
      place,
      `is ${outcomeName(outcome)}, and ${evaluation} is whatever your program reports. Remove it.`,
    );
  if ((outcome?.kind === "loss") !== (metric === "loss") && outcome && !isCurveOutcome(outcome))
    throw complain(
      place,
      `is ${outcomeName(outcome)}, and ${evaluation} measures ${metric}. Give it that metric.`,
    );
  if (outcome?.kind === "pass@k" && outcome.k > decoding.samples) {
    throw complain(
      place,
      `is pass@${outcome.k}, and ${evaluation} takes ${decoding.samples} sample(s). Give it at least ${outcome.k}.`,
    );
  }
  if (outcome?.kind !== "area" && outcome?.kind !== "steps") return;
  for (const { name, stages } of conditions.filter((condition) => sides.includes(condition.name))) {
    const training = stages.slice(1);
    if (training.length === 0)
      throw complain(place, `needs a learning curve, and ${name} has no training stage.`);
    const blind = training.find(
      ({ kind, settings }) =>
        !kind
          .uses(settings)
          .some(({ config, split }) => config === selection.config && split === "validation"),
    );
    if (blind && !outcome.metric) {
      throw complain(
        place,
        `needs a learning curve, and ${blind.name} does not validate on ${selection.config}. Give it \`validate\`, or name the outcome's metric.`,
      );
    }
  }
}

export function readComparisons(compared: Compared): Comparison[] {
  const { content, complain } = compared;
  const conditions = Object.keys(content.conditions);
  const evaluations = compared.evaluations.map(({ name }) => name);
  const listed: NonNullable<StudyFileContent["comparisons"]> =
    content.comparisons ?? conditions.slice(1).map((treatment) => ({ treatment, control: conditions[0]! }));
  const comparisons = listed.map(
    ({ name, treatment, control, evaluation = evaluations[0]!, smallestEffect, ...own }, index) => {
      requireKnown(treatment, conditions, ["comparisons", index, "treatment"], complain);
      requireKnown(control, conditions, ["comparisons", index, "control"], complain);
      requireKnown(evaluation, evaluations, ["comparisons", index, "evaluation"], complain);
      if (treatment === control) {
        throw complain(["comparisons", index, "control"], "is also the treatment. Name two conditions.");
      }
      const isTrained = (side: string): boolean =>
        compared.conditions.find((condition) => condition.name === side)!.stages.length > 1;
      const needsCurves = content.outcome?.kind === "area" || content.outcome?.kind === "steps";
      // An untrained model has no learning curve, so the study's outcome passes it by.
      const isPassedBy = needsCurves && !isTrained(control) && listed.length > 1;
      const outcome = own.outcome ?? (isPassedBy ? undefined : sharedOutcome(content));
      checkOutcome(
        outcome,
        [treatment, control],
        evaluation,
        own.outcome ? ["comparisons", index, "outcome"] : ["outcome"],
        compared,
      );
      if (smallestEffect !== undefined) {
        const place = ["comparisons", index, "smallestEffect"];
        if (content.smallestEffect === undefined)
          throw complain(place, "stands in for the study's own. Give smallestEffect at the top too.");
        if (outcome?.kind !== "steps" && smallestEffect >= 1)
          throw complain(place, `is ${smallestEffect}. Give a fraction: 0.05 is five points.`);
      }
      return {
        name: name ?? `${treatment} against ${control}`,
        isImplied: content.comparisons === undefined || undefined,
        treatment,
        control,
        evaluation,
        outcome,
        effect: smallestEffect,
      };
    },
  );
  return comparisons.map((comparison, index) => {
    const { name, evaluation, outcome } = comparison;
    const isRepeated = comparisons.findIndex((other) => other.name === name) < index;
    return isRepeated
      ? { ...comparison, name: `${name}, in ${outcomeName(outcome)} on ${evaluation}` }
      : comparison;
  });
}

/** `accuracy` and `loss` say what the evaluations measure, and a comparison then takes its evaluation's own metric. */
export function sharedOutcome({ outcome }: StudyFileContent): StudyOutcome | undefined {
  return outcome?.kind === "accuracy" || outcome?.kind === "loss" ? undefined : outcome;
}

export function readGuards({ content, evaluations, complain }: Compared): StudyFileContent["guards"] {
  for (const [index, { evaluation, tolerance = 0 }] of content.guards.entries()) {
    requireKnown(
      evaluation,
      evaluations.map(({ name }) => name),
      ["guards", index],
      complain,
    );
    // What a user's program reports may be in any unit.
    if (tolerance >= 1 && !evaluations.find(({ name }) => name === evaluation)!.selection.reported)
      throw complain(
        ["guards", index, "tolerance"],
        `is ${tolerance}. Give a fraction: 0.05 is five points.`,
      );
  }
  return content.guards;
}
