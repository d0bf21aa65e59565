import type { Evaluation } from "@crosstrain/backends";
import { difficultyOf, isRowLevel, randomStream, type Task } from "@crosstrain/core";
import { meanOf, type StudyEvaluation } from "@crosstrain/results";
import type { StudyData } from "./study-data.ts";

export interface HeldOutProblem {
  id: string;
  prompt: string;
  groundTruth: string;
  solution?: string;
}

export interface Baseline {
  name: string;
  description?: string;
  accuracy: number;
  /** The places of the problems that it gets wrong. Absent for a rule that draws lots. */
  failures?: number[];
}

/** The problems of one evaluation: none, where a user's program reports it. An imported one that repeats stands here once. */
export interface ProblemSet {
  evaluation: Pick<Evaluation, "name" | "description" | "metric" | "minimize" | "selection" | "decoding">;
  task: string;
  /** For problems from files: the catalog's task that scores them. */
  scorer?: string;
  problems: HeldOutProblem[];
  baselines: Baseline[];
}

/** A fixed rule is scored on these very problems. One that draws lots keeps the manifest's figure for the split. */
function scoreBaseline(
  task: Task | undefined,
  name: string,
  problems: HeldOutProblem[],
): Baseline | undefined {
  const rule = task?.baselines?.[name];
  if (!task || !rule) return undefined;
  const streams = [randomStream(0, name), randomStream(1, name)];
  const failures: number[] = [];
  for (const [index, { prompt, groundTruth }] of problems.entries()) {
    const problem = task.recall ? task.recall(prompt, groundTruth) : task.parse(prompt);
    const [completion, again] = streams.map((stream) => rule.write(problem, stream(index)));
    if (completion !== again) return undefined;
    if (task.score(groundTruth, completion!, {}).acc === 0) failures.push(index);
  }
  return { name, accuracy: 1 - failures.length / problems.length, failures };
}

export async function loadProblemSet(evaluation: Evaluation, data: StudyData): Promise<ProblemSet> {
  const { config, split, level, reported } = evaluation.selection;
  if (reported) return { evaluation, task: reported, problems: [], baselines: [] };
  const parts = data.parts(config, split).filter((part) => !level || part.level === level);
  const [taskId, otherTask] = new Set(parts.map(({ source }) => source));
  if (taskId === undefined) {
    throw evaluation.complain(
      [difficultyOf(level) === undefined ? "level" : "difficulty"],
      `is ${difficultyOf(level) ?? level}, and the ${split} split of ${config} has no such problem.`,
    );
  }
  if (otherTask !== undefined) {
    throw evaluation.complain(["config"], `mixes ${taskId} with ${otherTask}. Evaluate one task at a time.`);
  }

  const rows = await data.select([evaluation.selection]);
  const problems = rows.map(({ prompt, reward_model, extra_info, solution }) => ({
    id: extra_info.id,
    prompt: prompt.at(-1)?.content ?? "",
    groundTruth: reward_model.ground_truth,
    solution,
  }));
  const task = data.sources(config, split).length > 0 ? data.catalog.task(taskId) : undefined;
  const fromManifest = (name: string): Baseline => ({
    name,
    accuracy: meanOf(
      rows.map(
        ({ extra_info }) => parts.find((part) => part.level === extra_info.level)?.baselines[name] ?? 0,
      ),
    ),
  });
  const baselines = Object.keys(parts[0]!.baselines).map((name) => ({
    ...(scoreBaseline(task, name, problems) ?? fromManifest(name)),
    description: task?.baselines?.[name]?.description,
  }));
  const [firstLevel, otherLevel] = new Set(rows.map(({ extra_info }) => extra_info.level));
  const onlyLevel = otherLevel === undefined && isRowLevel(firstLevel) ? firstLevel : undefined;
  const selection = { ...evaluation.selection, level: onlyLevel };
  const named = data.scorers.get(config);
  const scorer = named !== undefined && data.catalog.has(named) ? named : undefined;
  return { evaluation: { ...evaluation, selection }, task: taskId, scorer, problems, baselines };
}

export function describeProblemSet({
  evaluation,
  task,
  scorer,
  problems,
  baselines,
}: ProblemSet): StudyEvaluation {
  const { name, description, selection, decoding } = evaluation;
  return {
    name,
    description,
    task,
    config: selection.config,
    scorer,
    level: selection.level,
    split: selection.split,
    temperature: decoding.temperature,
    samples: decoding.samples,
    problems: problems.length,
    baselines: baselines.map(({ failures, ...baseline }) => ({ ...baseline, failed: failures?.length })),
  };
}

/** An evaluation that names no metric measures accuracy where it can. */
export function withMetric(evaluation: Evaluation, data: StudyData): Evaluation {
  const { config, reported } = evaluation.selection;
  if (reported) return evaluation;
  const { metric = data.isScored(config) ? "accuracy" : "loss" } = evaluation;
  if (metric === "loss")
    return { ...evaluation, metric, decoding: { temperature: 0, samples: 0, options: {} } };
  if (data.isScored(config)) return { ...evaluation, metric };
  throw evaluation.complain(
    ["metric"],
    `is accuracy, and ${config} has no answers to check. Give it a \`scorer\` or a \`reward\`, or measure its loss.`,
  );
}
