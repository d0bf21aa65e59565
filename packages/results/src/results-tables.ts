import { type StudyEstimate, type StudyResults, type StudyScore } from "./study-results.ts";

export interface StudyTable {
  title: string;
  head: string[];
  rows: (string | number)[][];
}

function percent(share: number | undefined): string {
  return share === undefined ? "" : (share * 100).toFixed(1);
}

function points(difference: number | undefined): string {
  return difference !== undefined && difference > 0 ? `+${percent(difference)}` : percent(difference);
}

function withInterval({ mean, low, high }: StudyEstimate, show = percent): string {
  return `${show(mean)} [${show(low)}, ${show(high)}]`;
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
  const whereItFails = ({ whereBaselineFails }: StudyScore): string => {
    const found = whereBaselineFails.find(({ baseline }) => baseline === strongest?.name);
    return found ? withInterval(found.accuracy) : "";
  };
  return {
    title: `${name}: ${problems} ${split} problems of ${task}, ${decoding}.${noSkill && ` No skill: ${noSkill}.`}`,
    head: ["Condition", "Steps", "Rollouts", "Accuracy %", "Paper", "After a backtrack"].concat(
      `Where ${strongest?.name} fails (${strongest?.failed})`,
    ),
    rows: conditions.map((condition) => {
      const score = condition.scores.find(({ evaluation }) => evaluation === name)!;
      return [
        condition.name,
        condition.compute.steps,
        condition.compute.rollouts,
        withInterval(score.accuracy),
        percent(score.paper),
        percent(score.solvedAfterBacktrack?.mean),
        whereItFails(score),
      ];
    }),
  };
}

/** The results for a terminal: a table for each evaluation, the comparisons, and what the reader must know. */
export function studyTables(results: StudyResults): { tables: StudyTable[]; notes: string[] } {
  const { evaluations, comparisons, confidence, seeds, stages } = results;
  const differences: StudyTable = {
    title: "Differences in percentage points, paired by seed and by problem.",
    head: ["Comparison", "On", "Difference", "Paper", "Verdict"],
    rows: comparisons.map(({ name, evaluation, difference, paper, verdict }) => [
      name,
      evaluation,
      withInterval(difference, points),
      points(paper),
      verdict,
    ]),
  };
  const level = `${Number((confidence * 100).toFixed(4))}%`;
  const intervals =
    seeds.length > 1
      ? `${level} intervals count the choice of problems and the spread between ${seeds.length} seeds.`
      : `One seed: ${level} intervals count only the choice of problems. Another seed may fall outside them.`;
  const warnings = stages.flatMap(({ label, runs }) =>
    runs.flatMap((run) => run.warnings.map((warning) => `seed ${run.seed}, ${label}: ${warning}`)),
  );
  const tables = [...evaluations.map((_, index) => evaluationTable(results, index)), differences];
  return {
    tables: tables.filter(({ rows }) => rows.length > 0).map(withoutEmptyColumns),
    notes: [intervals, ...warnings],
  };
}
