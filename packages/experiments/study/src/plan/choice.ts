/** What a study chooses among, and what its recommendation must not harm. */
import { type Choice, countComparisons } from "@crosstrain/results";
import type { Study } from "./study.ts";

/** The validation and the test evaluation that differ from this one in nothing else. */
export function twinsOf({ evaluations }: Study, name: string): { validation?: string; test?: string } {
  const measured = evaluations.find((evaluation) => evaluation.name === name)!;
  const kindOf = ({ selection: { config, level }, decoding }: typeof measured): string =>
    JSON.stringify([config, level, decoding]);
  const onSplit = (split: string): string | undefined =>
    [measured, ...evaluations].find(
      (each) => each.selection.split === split && kindOf(each) === kindOf(measured),
    )?.name;
  return { validation: onSplit("validation"), test: onSplit("test") };
}

/** A long study with guards and no sweep chooses among the treatments that share its first comparison's evaluation. */
function fromComparisons(study: Study): Choice | undefined {
  const [first] = study.comparisons;
  if (!first || study.guards.length === 0) return undefined;
  const { validation, test = first.evaluation } = twinsOf(study, first.evaluation);
  return {
    candidates: study.comparisons
      .filter(({ evaluation }) => evaluation === first.evaluation)
      .map(({ treatment, control }) => ({ condition: treatment, control })),
    targets: [{ test, validation: validation === test ? undefined : validation }],
    outcome: first.outcome,
  };
}

export function choiceOf(study: Study): Choice | undefined {
  const { candidates, targets, outcome, comparisons, evaluations } = study;
  const choice = candidates.length > 0 ? { candidates, targets, outcome } : fromComparisons(study);
  if (!choice) return undefined;
  const configOf = (name: string): string => evaluations.find((each) => each.name === name)!.selection.config;
  const aims = choice.targets.map(({ test }) => configOf(test));
  // Whoever compares a candidate with its control on another task cares what becomes of that task.
  const implied = comparisons
    .filter(({ treatment, control }) =>
      choice.candidates.some((each) => each.condition === treatment && each.control === control),
    )
    .filter(({ evaluation }) => !aims.includes(configOf(evaluation)))
    .map(({ evaluation }) => ({ evaluation }));
  const guards = [
    ...new Map([...implied, ...study.guards].map((guard) => [guard.evaluation, guard])).values(),
  ];
  return { ...choice, guards: guards.length > 0 ? guards : undefined };
}

/** How many share the allowed error. */
export function comparisonsIn(study: Study): number {
  const { conditions, evaluations, comparisons } = study;
  return countComparisons({
    conditions,
    evaluations: evaluations.map(({ name }) => ({ name })),
    comparisons,
    choice: choiceOf(study),
  });
}
