/** Sends results to Weights & Biases: a run for each condition and seed, and one for the comparisons. */
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { runSupervised } from "@crosstrain/backends";
import { FailureError, InputError } from "@crosstrain/core";
import { fingerprint, writeAtomic } from "@crosstrain/files";
import { measuredOf, type StudyCondition, type StudyResults } from "@crosstrain/results";
import { seedsDone } from "./design.ts";
import type { ExecutorContext } from "./executor.ts";

export interface WandbRun {
  name: string;
  jobType: string;
  config: Record<string, unknown>;
  /** Each with its `step`, which counts on through a condition's stages. */
  history: Record<string, number>[];
  summary: Record<string, unknown>;
}

type Context = Pick<ExecutorContext, "machine" | "signal">;

function runOfCondition({ stages }: StudyResults, condition: StudyCondition, seed: number): WandbRun {
  const own = condition.stages.map((id) => stages.find((stage) => stage.id === id)!);
  const rows = new Map<number, Record<string, number>>();
  let before = 0;
  for (const { runs, compute } of own) {
    for (const { metric, steps, values } of runs.find((run) => run.seed === seed)!.curves) {
      for (const [place, within] of steps.entries()) {
        const step = before + within;
        rows.set(step, { ...rows.get(step), step, [metric]: values[place]! });
      }
    }
    before += compute.steps;
  }
  const scores = condition.scores.map((score) => [
    `${score.evaluation}/${score.loss ? "loss" : "accuracy"}`,
    measuredOf(score).bySeed.find((entry) => entry.seed === seed)!.value,
  ]);
  return {
    name: `${condition.name}, seed ${seed}`,
    jobType: condition.name,
    config: {
      condition: condition.name,
      seed,
      stages: own.map(({ id, kind, settings }) => ({ id, kind, ...settings })),
    },
    history: [...rows].sort(([a], [b]) => a - b).map(([, row]) => row),
    summary: Object.fromEntries(scores),
  };
}

/** `isFinal` adds the comparisons, which change with every seed. */
export function wandbRuns(results: StudyResults, isFinal: boolean): WandbRun[] {
  const { question, seeds, conditions, comparisons } = results;
  const runs = seeds.flatMap((seed) =>
    conditions
      .filter(({ name }) => seedsDone(results, name).includes(seed))
      .map((condition) => runOfCondition(results, condition, seed)),
  );
  const verdicts = comparisons.map(({ name, verdict, difference: { mean, median, low, high } }) => [
    name,
    { verdict, mean, median, low, high },
  ]);
  const summary = Object.fromEntries(verdicts);
  const last = {
    name: `comparisons, ${seeds.length} seed(s)`,
    jobType: "comparisons",
    config: { question, seeds },
    history: [],
    summary,
  };
  return isFinal && comparisons.length > 0 ? [...runs, last] : runs;
}

/** The client's objection, if it has one. */
async function callClient(args: string[], { machine, signal }: Context): Promise<string | undefined> {
  const { executable, env } = await machine.python("wandb");
  const ending = await runSupervised([executable, "-m", "crosstrain_trainer.wandb_log", ...args], {
    env,
    signal,
    onLine() {},
  });
  signal?.throwIfAborted();
  return ending.status === 0 ? undefined : (ending.complaint.split("\n").at(-1) ?? "");
}

export async function checkWandb(project: string, context: Context): Promise<void> {
  if (!/^([^/\\#?%:]+\/)?[^/\\#?%:]{1,128}$/.test(project))
    throw new InputError(
      `${project} is no Weights & Biases project. Give PROJECT or ENTITY/PROJECT, without \\ # ? % or :.`,
    );
  const fault = await callClient(["--check"], context);
  if (fault !== undefined)
    throw new InputError(
      `Weights & Biases cannot be used (${fault}). Set WANDB_API_KEY, or WANDB_MODE=offline to keep its runs on disk.`,
    );
}

/** Sends each run once: the client leaves a mark for it in `out/wandb/sent`. */
export async function logToWandb(
  {
    out,
    project,
    results,
    isFinal,
  }: { out: string; project: string; results: StudyResults; isFinal: boolean },
  context: Context,
): Promise<void> {
  const marks = join(out, "wandb", "sent");
  const runs = wandbRuns(results, isFinal)
    .map((run) => ({ ...run, mark: join(marks, fingerprint([project, results.name, run])) }))
    .filter(({ mark }) => !existsSync(mark));
  if (runs.length === 0) return;
  await mkdir(marks, { recursive: true });
  const file = join(marks, `waiting-${process.pid}.json`);
  const [name, entity] = project.split("/").reverse();
  await writeAtomic(file, JSON.stringify({ project: name, entity, group: results.name, folder: out, runs }));
  const fault = await callClient([file], context).finally(() => rm(file));
  if (fault !== undefined)
    throw new FailureError(
      `Weights & Biases did not take the results (${fault}). The same command tries again.`,
    );
}
