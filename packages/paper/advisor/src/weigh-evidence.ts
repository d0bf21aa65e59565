import { InputError, quote } from "@crosstrain/core";
import {
  type Advice,
  ADVICE_FORMAT_VERSION,
  type CandidateAdvice,
  DEFAULT_SOLVABILITY_THRESHOLD,
} from "./advice.ts";
import { compareText, coverageOf, type TargetPath, targetPathOf } from "./coverage.ts";
import { solvabilityOf } from "./solvability.ts";
import type { Tally, TaskTally } from "./tally.ts";
import { waysInOf } from "./variety.ts";
import { compareCandidates, verdictOf, verdictWithoutLabels } from "./verdict.ts";
import { listed } from "./wording.ts";

export interface AdviseOptions {
  target: string;
  /** Default: all the others. */
  candidates?: readonly string[];
  /** The pass@1 that a candidate must clear, from 0 to 1. Default 0.5. */
  threshold?: number;
}

function targetOf({ target, tasks, referenceSteps }: Tally): TaskTally {
  if (tasks.size === 0) throw new InputError("The evidence is empty.");
  const own = tasks.get(target);
  if (own && (referenceSteps.size > 0 || own.isUnlabelled)) return own;
  if (own && own.references > 0) throw new InputError(`No reference line of ${quote(target)} has a step.`);
  const others = [...tasks].filter(([, { references }]) => references > 0).map(([name]) => name);
  throw new InputError(
    `The evidence has no reference line for the target ${quote(target)}. Add its full solutions with ` +
      `"role": "reference"${others.length > 0 ? `, or choose a task that has some: ${listed(others)}` : ""}.`,
  );
}

function candidatesOf({ target, tasks }: Tally, chosen: readonly string[] = []): string[] {
  const others = [...tasks.keys()].filter((name) => name !== target);
  if (others.length === 0) {
    throw new InputError(`The evidence has no candidate. Add another task's lines with "role": "training".`);
  }
  const unknown = chosen.find((name) => !tasks.has(name));
  if (unknown !== undefined) {
    throw new InputError(`The evidence has no candidate ${quote(unknown)}. Use one of: ${listed(others)}.`);
  }
  return chosen.length > 0 ? [...new Set(chosen)] : others;
}

function judge(task: string, path: TargetPath, threshold: number): CandidateAdvice {
  const { target, tasks, labels, referenceSteps } = path.tally;
  const candidate = tasks.get(task)!;
  const stepsWhere = (shown: boolean): string[] =>
    [...referenceSteps]
      .filter((step) => candidate.trainedSteps.has(step) === shown)
      .map((step) => labels[step]!)
      .sort(compareText);
  const criteria = {
    trainingExamples: candidate.trainingExamples,
    subSkills: { shared: stepsWhere(true), missing: stepsWhere(false) },
    coverage: coverageOf(path, candidate),
    waysIn: waysInOf(path, candidate),
    solvability: solvabilityOf(candidate),
  };
  const lacksLabels = tasks.get(target)!.isUnlabelled ? "The target" : candidate.isUnlabelled && "It";
  return lacksLabels
    ? { task, ...verdictWithoutLabels(lacksLabels, criteria, threshold), unlabelled: true, ...criteria }
    : { task, ...verdictOf(criteria, threshold), ...criteria };
}

/** The first spellings found that differ only in case, outer spaces or Unicode form. */
function lookalikesAmong(names: Iterable<string>): string[] | undefined {
  const spellings = new Map<string, string>();
  for (const name of [...names].sort(compareText)) {
    const folded = name.normalize("NFKC").trim().toLowerCase();
    const other = spellings.get(folded);
    if (other !== undefined) return [other, name];
    spellings.set(folded, name);
  }
  return undefined;
}

function warningsOn(path: TargetPath, candidates: readonly CandidateAdvice[]): string[] {
  const warnings: string[] = [];
  const { target, tasks } = path.tally;
  const unlabelled = [target, ...candidates.map(({ task }) => task)].filter(
    (task) => tasks.get(task)!.isUnlabelled,
  );
  if (unlabelled.length > 0) {
    warnings.push(
      `There are no step labels for ${listed(unlabelled)}. To have shared steps and coverage judged, give such a ` +
        'task a "steps" function (with --data, also a "parse"), or write its labels as evidence.',
    );
  }
  if (path.transitions.length === 0 && !unlabelled.includes(target)) {
    warnings.push(
      "No reference has two steps, so there is no transition to cover. Label the steps more finely.",
    );
  }
  const empty = candidates
    .filter((candidate) => candidate.trainingExamples === 0 && !candidate.unlabelled)
    .map(({ task }) => task);
  if (empty.length > 0) {
    warnings.push(
      `There are no training lines for ${listed(empty)}, so "unrelated" only reflects the lack of data. ` +
        `Add lines with "role": "training", or check the task's spelling.`,
    );
  }
  const lookalikes = {
    tasks: lookalikesAmong(path.tally.tasks.keys()),
    steps: lookalikesAmong(path.tally.labels),
  };
  for (const [kind, names] of Object.entries(lookalikes)) {
    if (names)
      warnings.push(
        `The ${kind} ${listed(names)} look alike, but count as two. If they are one, spell them the same.`,
      );
  }
  return warnings;
}

/** For before the evidence is read, which can take long. */
export function checkAdviseOptions({ target, candidates, threshold }: AdviseOptions): void {
  if (threshold !== undefined && !(threshold >= 0 && threshold <= 1)) {
    throw new InputError(`The threshold is ${threshold}. Give a pass@1 from 0 to 1.`);
  }
  if (candidates?.includes(target))
    throw new InputError(`${quote(target)} is the target, so it cannot be a candidate.`);
}

export function weighEvidence(
  tally: Tally,
  { target, candidates: chosen, threshold = DEFAULT_SOLVABILITY_THRESHOLD }: AdviseOptions,
): Advice {
  const own = targetOf(tally);
  const path = targetPathOf(tally, own);
  const candidates = candidatesOf(tally, chosen)
    .map((task) => judge(task, path, threshold))
    .sort(compareCandidates);
  return {
    formatVersion: ADVICE_FORMAT_VERSION,
    format: "crosstrain-advice",
    target: {
      task: target,
      references: own.references,
      trainingExamples: own.trainingExamples,
      steps: tally.referenceSteps.size,
      transitions: path.transitions.length,
      coveredTransitions: path.transitions.filter(({ index }) => path.covered.has(index)).length,
    },
    threshold,
    candidates,
    warnings: warningsOn(path, candidates),
  };
}
