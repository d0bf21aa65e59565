/** The design that a study would have had, for runs that were made without one. */
import { InputError, quote } from "@crosstrain/core";
import type { TextOptions } from "@crosstrain/files";
import { analyse, answersOf, type Choice, type StudyResults } from "@crosstrain/results";
import { listed } from "./log.ts";
import { findEvaluation, NAMES_SHOWN, planOfLogged } from "./logged-evaluation.ts";
import { readRuns, type Runs } from "./read-runs.ts";

export interface CompareOptions extends TextOptions {
  /** Tables, and patterns such as `runs/{condition}/seed-{seed}`. */
  sources: readonly string[];
  control: string;
  /** The evaluations whose mean decides. Default: all but the guards. */
  targets?: readonly string[];
  /** Evaluations that must not get worse by more than a tolerance, in their own unit. Default: 0.05. */
  guards?: readonly { evaluation: string; tolerance?: number }[];
  /** Evaluations on which lower is better, beside those that a log or a name such as `loss` shows to be so. */
  minimize?: readonly string[];
  /** The smallest effect that matters. */
  smallestEffect?: number;
}

/** A study's table has `X` for validation problems, and `X (test)`. */
const TEST = " (test)";

const stemOf = (name: string): string => (name.endsWith(TEST) ? name.slice(0, -TEST.length) : name);

function nameIn({ evaluations }: Runs, asked: string): string {
  return findEvaluation(evaluations, asked, `No run has the evaluation ${quote(asked)}.`).name;
}

function candidatesOf({ conditions }: Runs, control: string): Choice["candidates"] {
  if (!conditions.includes(control))
    throw new InputError(
      `No run has the condition ${quote(control)}. Choose from: ${listed(conditions, NAMES_SHOWN)}.`,
    );
  const others = conditions.filter((name) => name !== control);
  if (others.length === 0)
    throw new InputError(`Every run is of ${control}, so there is nothing to compare it with.`);
  const filler = others.length > 1 ? others.find((name) => name.endsWith("filler")) : undefined;
  return others.filter((name) => name !== filler).map((condition) => ({ condition, control, filler }));
}

function choiceOf(runs: Runs, options: CompareOptions): Choice {
  const primary = runs.evaluations.filter(({ isSecondary }) => !isSecondary).map(({ name }) => name);
  const names = primary.filter((name) => !primary.some((other) => name === answersOf(other)));
  const hasTest = (name: string): boolean => names.includes(name + TEST);
  const guards = (options.guards ?? []).map(({ evaluation, tolerance }) => {
    const name = nameIn(runs, evaluation);
    return { evaluation: hasTest(name) ? name + TEST : name, tolerance };
  });
  const free = names.filter((name) => !guards.some(({ evaluation }) => stemOf(evaluation) === stemOf(name)));
  const named = options.targets?.map((name) => nameIn(runs, name));
  const targets = [...new Set(named ?? (free.some(hasTest) ? free.filter(hasTest) : free))];
  if (targets.length === 0)
    throw new InputError("Every evaluation is a guard. Name the one that decides with --target.");
  return {
    candidates: candidatesOf(runs, options.control.normalize()),
    targets: targets.map((name) =>
      hasTest(name) ? { validation: name, test: name + TEST } : { test: name },
    ),
    guards,
  };
}

/** The verdicts of a study, for runs made elsewhere. */
export async function compareRuns(options: CompareOptions): Promise<StudyResults> {
  const runs = await readRuns(options.sources, options);
  const choice = choiceOf(runs, options);
  const deciding = choice.targets.map(({ test }) => test);
  const judged = new Set([...deciding, ...choice.guards!.map(({ evaluation }) => evaluation)]);
  const minimized = new Set(options.minimize?.map((name) => stemOf(nameIn(runs, name))));
  const unbounded = new Set<string>();
  for (const { evaluation, value } of runs.observations)
    if (value < 0 || value > 1) unbounded.add(stemOf(evaluation));

  const notes = [...runs.notes];
  const shown = runs.evaluations.filter(({ name, isSecondary }) => !isSecondary || judged.has(name));
  const evaluations = shown.map((evaluation) => {
    const { name } = evaluation;
    const minimize = minimized.has(stemOf(name)) || evaluation.minimize;
    const { plan, guess } = planOfLogged({ ...evaluation, minimize }, !unbounded.has(stemOf(name)));
    if (guess && judged.has(name))
      notes.push(
        `${guess} is taken as better on ${name}.${guess === "Higher" ? " --minimize turns that round." : ""}`,
      );
    return plan;
  });
  const measured = shown.flatMap(({ name, metric }) =>
    metric && !name.includes(metric) ? `${name} by ${metric}` : [],
  );
  if (measured.length > 0) notes.push(`Measured: ${listed(measured, NAMES_SHOWN)}.`);
  const hidden = runs.evaluations.filter((each) => !shown.includes(each)).map(({ name }) => name);
  if (hidden.length > 0) notes.push(`--target and --guard can also name ${listed(hidden, NAMES_SHOWN)}.`);

  const { control } = choice.candidates[0]!;
  const design = {
    name: "comparison",
    question: `Is any condition better than ${control}?`,
    effect: options.smallestEffect,
    conditions: [control, ...runs.conditions.filter((name) => name !== control)].map((name) => ({ name })),
    evaluations,
    comparisons: [],
    choice,
  };
  const results = analyse(design, runs.observations);
  const all = [...(results.notes ?? []), ...notes];
  return { ...results, notes: all.length > 0 ? all : undefined };
}
