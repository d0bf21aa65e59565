/** Runs a probe's studies, and reads off what its models do on the target. */
import { join } from "node:path";
import type { ProbeReading, Ranged } from "@crosstrain/advisor";
import { FailureError, InputError } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import { meanOf, rounded, type StudyResults, sumOf } from "@crosstrain/results";
import { folderWithId, readableName, readOwnLines, type RunOptions, runStudy } from "@crosstrain/study";
import { stringify } from "yaml";
import { conditionName, type Design, pairedRuns, type ProbeSize, solvabilityRun } from "./probe-studies.ts";
import type { ProbedTask } from "./probed-task.ts";

/** Apart from a study's seeds, which count from 0, so that a confirmation is a fresh trial. */
const SEED = 100;
const LOSSES_FILE = "solution-losses.jsonl";

export type ProbeRunOptions = Omit<RunOptions, "study" | "data" | "out">;

export interface Readings {
  /** In the candidates' order. */
  readings: ProbeReading[];
  /** The target's validation problems, of which there may be fewer than were asked for. */
  problems: number;
  warnings: string[];
}

/** The user wrote flags, and has never seen the study file that a complaint points into. */
function asTheUserWrote(message: string, file: string, tasks: readonly ProbedTask[]): string {
  const place = `${file}:`;
  if (!message.startsWith(place)) return message;
  const complaint = message.slice(place.length).replace(/^\d*:? /, "");
  const task = tasks.find(({ name }) => complaint.startsWith(`tasks.${name}.`));
  return task
    ? `${task.label}: ${complaint.slice(`tasks.${task.name}.`.length)}`
    : complaint.replace(/^bases\.base\.model/, "--model");
}

async function run(
  study: Record<string, unknown>,
  tasks: readonly ProbedTask[],
  out: string,
  options: ProbeRunOptions,
): Promise<StudyResults> {
  const file = `${out}.yaml`;
  await writeAtomic(file, stringify(study));
  try {
    return (await runStudy({ ...options, study: file, out, seeds: [SEED] })).results;
  } catch (error) {
    throw error instanceof InputError ? new InputError(asTheUserWrote(error.message, file, tasks)) : error;
  }
}

async function sideOf(results: StudyResults, out: string, name: string): Promise<ProbeReading["alone"]> {
  const { stages, scores } = results.conditions.find((condition) => condition.name === name)!;
  const evaluation = results.stages.find(
    ({ kind, parent }) => kind === "evaluate" && parent === stages.at(-1),
  )!;
  const folder = folderWithId(out, SEED, evaluation.id);
  if (!folder) throw new FailureError(`${out} has lost a stage of ${name}. Delete it and run again.`);
  const losses: number[] = [];
  for await (const line of readOwnLines<{ losses: number[] }>(join(folder, LOSSES_FILE)))
    losses.push(sumOf(line.losses));
  return {
    accuracy: scores[0]!.accuracy.mean,
    likelihood: rounded(meanOf(losses.map((loss) => Math.exp(-loss)))),
    loss: rounded(meanOf(losses)),
  };
}

/** Trains on the target alone and on each mix. Whatever `home` already holds is not trained again. */
export async function takeReadings(
  design: Design,
  candidates: readonly ProbedTask[],
  size: ProbeSize,
  home: string,
  options: ProbeRunOptions,
): Promise<Readings> {
  const out = join(home, "pairs");
  const results = await run(
    pairedRuns(design, candidates, size),
    [design.target, ...candidates],
    out,
    options,
  );
  const alone = await sideOf(results, out, conditionName(design.target));
  const readings: ProbeReading[] = [];
  for (const candidate of candidates)
    readings.push({ alone, mixed: await sideOf(results, out, conditionName(design.target, candidate)) });
  return {
    readings,
    problems: results.evaluations[0]!.problems,
    warnings: [...new Set(results.stages.flatMap(({ runs }) => runs.flatMap(({ warnings }) => warnings)))],
  };
}

/** The untrained model's pass@1 on a task. */
export async function solvabilityOf(
  design: Design,
  task: ProbedTask,
  problems: number,
  home: string,
  options: ProbeRunOptions,
): Promise<Ranged & { cutOff: number }> {
  const out = join(home, `solvability-${readableName(task.name)}`);
  const results = await run(solvabilityRun(design, task, problems), [task], out, options);
  const { accuracy, cutOff = 0 } = results.conditions[0]!.scores[0]!;
  return { mean: accuracy.mean, low: accuracy.low, high: accuracy.high, cutOff };
}
