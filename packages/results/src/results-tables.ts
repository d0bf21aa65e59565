import { conclusionOf, intervalNotes } from "./conclusion.ts";
import {
  anySeedInterval,
  outcomeName,
  signedAmount,
  steadyInterval,
  sweptValue,
  unitOf,
} from "./figures-in-words.ts";
import { probeShares } from "./probe-shares.ts";
import type { Interval, StudyEstimate, StudyResults, StudyScore, StudySweep } from "./study-results.ts";

export interface StudyTable {
  title: string;
  head: string[];
  rows: (string | number)[][];
}

function percent(share: number | undefined): string {
  return share === undefined ? "" : (share * 100).toFixed(1);
}

type Show = (value: number) => string;

function bracketed({ low, high }: Interval, show: Show): string {
  return `[${show(low)}, ${show(high)}]`;
}

function withInterval(
  estimate: StudyEstimate,
  show: Show = percent,
  interval = steadyInterval(estimate),
): string {
  return `${show(estimate.mean)} ${bracketed(interval, show)}`;
}

function forAnySeed(estimate: StudyEstimate, show: Show = percent): string {
  return estimate.steady ? bracketed(estimate, show) : "";
}

function withoutEmptyColumns({ title, head, rows }: StudyTable): StudyTable {
  const isFilled = (_: unknown, column: number): boolean => rows.some((row) => row[column] !== "");
  return { title, head: head.filter(isFilled), rows: rows.map((row) => row.filter(isFilled)) };
}

function evaluationTable({ evaluations, conditions }: StudyResults, index: number): StudyTable {
  const { name, task, split, problems, temperature, samples, baselines } = evaluations[index]!;
  const decoding = temperature === 0 ? "greedy" : `${samples} samples at temperature ${temperature}`;
  const noSkill = baselines.map((baseline) => `${baseline.name} ${percent(baseline.accuracy)}`).join(", ");
  const [strongest] = baselines.filter(({ failed }) => failed).sort((a, b) => b.accuracy - a.accuracy);
  const hasRollouts = conditions.some(({ compute }) => compute.rollouts > 0);
  const whereItFails = ({ whereBaselineFails }: StudyScore): string => {
    const found = whereBaselineFails.find(({ baseline }) => baseline === strongest?.name);
    return found ? withInterval(found.accuracy) : "";
  };
  return {
    title: `${name}: ${problems} ${split} problems of ${task}, ${decoding}.${noSkill && ` No skill: ${noSkill}.`}`,
    head: [
      "Condition",
      "Steps",
      "Rollouts",
      "Accuracy %",
      "For any seed",
      "Cut off %",
      "Paper",
      "After a backtrack",
    ].concat(`Where ${strongest?.name} fails (${strongest?.failed})`),
    rows: conditions.map((condition) => {
      const score = condition.scores.find(({ evaluation }) => evaluation === name)!;
      return [
        condition.name,
        condition.compute.steps,
        hasRollouts ? condition.compute.rollouts : "",
        withInterval(score.accuracy),
        forAnySeed(score.accuracy),
        percent(score.cutOff),
        percent(score.paper),
        percent(score.solvedAfterBacktrack?.mean),
        whereItFails(score),
      ];
    }),
  };
}

function probesTable({ conditions }: StudyResults, evaluation: string): StudyTable {
  const probed = conditions.map(({ name, scores }) => ({
    name,
    shares: probeShares(scores.find((score) => score.evaluation === evaluation)),
  }));
  const measures = [...new Set(probed.flatMap(({ shares }) => shares.map(({ name }) => name)))];
  return {
    title: `${evaluation}: recovery from a dead end, and each joint of a backtrack, in percent.`,
    head: ["Condition", ...measures],
    rows: probed
      .filter(({ shares }) => shares.length > 0)
      .map(({ name, shares }) => [
        name,
        ...measures.map((measure) => percent(shares.find((share) => share.name === measure)?.mean)),
      ]),
  };
}

function sweepTable({ name, key, control, validation, outcome, points, chosen }: StudySweep): StudyTable {
  const show: Show = (value) => signedAmount(value, outcome);
  return {
    title: `${name}: ${outcomeName(outcome)} on ${validation} against ${control}, in ${unitOf(outcome)}.`,
    head: [key === "share" ? "Share" : key, "Difference", "For any seed", "Chosen"],
    rows: points.map(({ value, condition, difference }) => [
      sweptValue(key, value),
      withInterval(difference, show),
      forAnySeed(difference, show),
      condition === chosen ? "best" : "",
    ]),
  };
}

function differencesTable({ comparisons }: StudyResults): StudyTable {
  const inSteps = comparisons.some(({ outcome }) => unitOf(outcome) === "steps");
  const hasOutcomes = comparisons.some(({ outcome }) => outcome && outcome.kind !== "accuracy");
  return {
    title: `Differences in percentage points${inSteps ? " or steps" : ""}, paired by seed and by problem.`,
    head: ["Comparison", "On", "Outcome", "Difference", "For any seed", "Paper", "Verdict"],
    rows: comparisons.map((comparison) => {
      const { name, evaluation, outcome, difference, sequential, paper, verdict } = comparison;
      const wide = anySeedInterval(comparison);
      const show: Show = (value) => signedAmount(value, outcome);
      return [
        name,
        evaluation,
        hasOutcomes ? outcomeName(outcome) : "",
        withInterval(difference, show, sequential),
        wide ? bracketed(wide, show) : "",
        paper === undefined ? "" : show(paper),
        verdict,
      ];
    }),
  };
}

/** The results for a terminal: the tables, what the reader must know of them, and lines to print last. */
export function studyTables(results: StudyResults): {
  tables: StudyTable[];
  notes: string[];
  conclusion: string[];
} {
  const { evaluations, sweeps = [], stages } = results;
  const warnings = stages.flatMap(({ label, runs }) =>
    runs.flatMap((run) => run.warnings.map((warning) => `seed ${run.seed}, ${label}: ${warning}`)),
  );
  const tables = [
    ...evaluations.flatMap(({ name }, index) => [
      evaluationTable(results, index),
      probesTable(results, name),
    ]),
    ...sweeps.map(sweepTable),
    differencesTable(results),
  ];
  return {
    tables: tables.filter(({ rows }) => rows.length > 0).map(withoutEmptyColumns),
    notes: [...intervalNotes(results), ...warnings],
    conclusion: conclusionOf(results),
  };
}
