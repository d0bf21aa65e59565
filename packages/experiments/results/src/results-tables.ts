import {
  conclusionOf,
  contaminationNotes,
  intervalNotes,
  seedsOfComparison,
  stageWarnings,
} from "./conclusion.ts";
import { amountOf, percentOf, signedAmount, sweptValue } from "./figures-in-words.ts";
import { searchTables } from "./mix-in-words.ts";
import { outcomeName, unitOf } from "./outcomes.ts";
import { probeShares } from "./probe-shares.ts";
import {
  measuredOf,
  type StudyComparison,
  type StudyEstimate,
  type StudyEvaluation,
  type StudyResults,
  type StudyScore,
  type StudySweep,
} from "./study-results.ts";

export interface StudyTable {
  title: string;
  head: string[];
  rows: (string | number)[][];
}

function percent(share: number | undefined): string {
  return share === undefined ? "" : (share * 100).toFixed(1);
}

type Show = (value: number) => string;

function withInterval(estimate: StudyEstimate, show: Show = percent, of: "mean" | "median" = "mean"): string {
  const { low, high, confidence } = estimate;
  if (confidence === 0) return show(estimate[of]);
  const level = confidence === undefined ? "" : ` at ${percentOf(confidence)}`;
  return `${show(estimate[of])} [${show(low)}, ${show(high)}]${level}`;
}

/** Such as `200 test problems of omega/gcd, greedy`, as far as it is known. */
function settingOf({ metric, task, split, problems, temperature, samples }: StudyEvaluation): string {
  const what =
    problems > 0
      ? [problems, split, problems === 1 ? "problem" : "problems", task && `of ${task}`]
      : ["one figure a run"];
  const decoding = temperature === 0 ? "greedy" : `${samples} samples at temperature ${temperature}`;
  const how = metric?.kind === "loss" ? ", loss in bits per byte" : samples ? `, ${decoding}` : "";
  return what.filter(Boolean).join(" ") + how;
}

function withoutEmptyColumns({ title, head, rows }: StudyTable): StudyTable {
  const isFilled = (_: unknown, column: number): boolean => rows.some((row) => row[column] !== "");
  return { title, head: head.filter(isFilled), rows: rows.map((row) => row.filter(isFilled)) };
}

function evaluationTable({ conditions }: StudyResults, evaluation: StudyEvaluation): StudyTable {
  const { name, metric, baselines } = evaluation;
  const rules = baselines.map((baseline) => `${baseline.name} ${percent(baseline.accuracy)}`).join(", ");
  const [strongest] = baselines.filter(({ failed }) => failed).sort((a, b) => b.accuracy - a.accuracy);
  const countOf = (key: "steps" | "rollouts", compute: Record<typeof key, number>): number | "" =>
    conditions.some((each) => each.compute[key] > 0) ? compute[key] : "";
  const whereItFails = ({ whereBaselineFails }: StudyScore): string => {
    const found = whereBaselineFails.find(({ baseline }) => baseline === strongest?.name);
    return found ? withInterval(found.accuracy) : "";
  };
  const measure = `Mean ${outcomeName(metric)}${unitOf(metric) === "points" ? " %" : ""}`;
  return {
    title: `${name}: ${settingOf(evaluation)}.${rules && ` Baselines: ${rules}.`}`,
    head: [
      "Condition",
      "Steps",
      "Rollouts",
      "Seeds",
      measure,
      "Cut off %",
      "Paper",
      "After a backtrack",
    ].concat(`Where ${strongest?.name} fails (${strongest?.failed})`),
    rows: conditions.flatMap(({ name: condition, compute, scores }) =>
      scores
        .filter((score) => score.evaluation === name)
        .map((score) => [
          condition,
          countOf("steps", compute),
          countOf("rollouts", compute),
          measuredOf(score).bySeed.length,
          withInterval(measuredOf(score), (value) => amountOf(value, metric)),
          percent(score.cutOff),
          percent(score.paper),
          percent(score.solvedAfterBacktrack?.mean),
          whereItFails(score),
        ]),
    ),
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
  const unit = unitOf(outcome) && `, in ${unitOf(outcome)}`;
  return {
    title: `${name}: ${outcomeName(outcome)} on ${validation} against ${control}${unit}.`,
    head: [key === "share" ? "Share" : key, "Median difference", "Chosen"],
    rows: points.map(({ value, condition, difference }) => [
      sweptValue(key, value),
      withInterval(difference, (amount) => signedAmount(amount, outcome), "median"),
      condition === chosen ? "best" : "",
    ]),
  };
}

function verdictCell({ verdict, lean, guard }: StudyComparison): string {
  if (guard) return `guard ${guard.verdict}`;
  return lean ? `${verdict}, leans ${lean}` : verdict;
}

function differencesTable({ comparisons }: StudyResults): StudyTable {
  const units = [...new Set(comparisons.map(({ outcome }) => unitOf(outcome)).filter(Boolean))];
  const hasOutcomes = comparisons.some(({ outcome }) => outcome && outcome.kind !== "accuracy");
  return {
    title: `Differences${units.length > 0 ? ` in ${units.join(" or ").replace("points", "percentage points")}` : ""}.`,
    head: ["Comparison", "On", "Outcome", "Seeds", "Median difference", "Collapsed", "Paper", "Verdict"],
    rows: comparisons.map((comparison) => {
      const { name, evaluation, outcome, difference, collapsed, paper } = comparison;
      const show: Show = (value) => signedAmount(value, outcome);
      return [
        name,
        evaluation,
        hasOutcomes ? outcomeName(outcome) : "",
        seedsOfComparison(comparison),
        withInterval(difference, show, "median"),
        collapsed ? `${collapsed.treatment} against ${collapsed.control}` : "",
        paper === undefined ? "" : show(paper),
        verdictCell(comparison),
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
  const { evaluations, sweeps = [] } = results;
  const tables = [
    ...searchTables(results),
    ...evaluations.flatMap((evaluation) => [
      evaluationTable(results, evaluation),
      probesTable(results, evaluation.name),
    ]),
    ...sweeps.filter(({ points }) => points.length > 1).map(sweepTable),
    differencesTable(results),
  ];
  return {
    tables: tables.filter(({ rows }) => rows.length > 0).map(withoutEmptyColumns),
    notes: [
      ...intervalNotes(results),
      ...contaminationNotes(results),
      ...(results.notes ?? []),
      ...stageWarnings(results),
    ],
    conclusion: conclusionOf(results),
  };
}
