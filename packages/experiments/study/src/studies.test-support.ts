/** Small studies for this package's tests. */
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { GradedRollout } from "@crosstrain/backends";
import type { ProblemRow } from "@crosstrain/core";
import { buildDataset, readRows } from "@crosstrain/dataset";
import { type EnvironmentName, type PythonEnvironment, pythonEnvironment } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import type { StudyCurve } from "@crosstrain/results";
import { score } from "@crosstrain/rewards";
import { tempFolder } from "@crosstrain/testing";
import { stringify } from "yaml";
import { measure } from "./run/measure.ts";
import type { PreparedStudy } from "./plan/prepare-study.ts";
import { stageFolder } from "./run/run-folder.ts";
import { isTraining, type Stage } from "./plan/stage-graph.ts";
import { RECORD_VERSION, writeRecord } from "./run/stage-record.ts";

/** Call it at the top of a file. */
export async function buildSmokeData(): Promise<string> {
  const out = tempFolder("file");
  await buildDataset({ recipe: productPath("datasets/recipes/smoke.yaml"), out, workers: 1 });
  return out;
}

/** Writes a study of one base and one RL stage, with some top-level keys replaced. */
export function writeStudy(data: string, changes: object = {}): string {
  const file = join(tempFolder(), "tiny.yaml");
  const study = {
    data,
    bases: { base: { kind: "pretrain", corpus: "with-dfs" } },
    stages: { rl: { kind: "reinforce", train: "sat-trace-easy" } },
    conditions: { before: ["base"], after: ["base", "rl"] },
    evaluations: { sat: { config: "sat-trace-easy" } },
    ...changes,
  };
  writeFileSync(file, stringify(study));
  return file;
}

export async function validationRows(data: string, config: string): Promise<ProblemRow[]> {
  const rows: ProblemRow[] = [];
  for await (const row of readRows(data, { config, split: "validation" })) rows.push(row as ProblemRow);
  return rows;
}

export function graded(
  { data_source, extra_info, reward_model }: ProblemRow,
  completion: string,
): GradedRollout {
  return {
    data_source,
    id: extra_info.id,
    completion,
    ...score(data_source, reward_model.ground_truth, completion),
  };
}

/** Marks every stage of a seed finished, with given rollouts in place of a model's. */
export async function finishSeed(
  { out, graph, sets }: PreparedStudy,
  seed: number,
  rolloutsOf: (stage: Stage) => GradedRollout[],
  stages = graph.stages,
  curvesOf: (stage: Stage) => StudyCurve[] = () => [],
): Promise<void> {
  for (const stage of stages) {
    const measured = isTraining(stage) ? [] : stage.evaluations.map(({ name }) => sets.get(name)!);
    await writeRecord(stageFolder(out, seed, stage), {
      formatVersion: RECORD_VERSION,
      id: stage.id,
      seed,
      device: "cpu",
      wallSeconds: 1,
      compute: { steps: 10, rollouts: 80, tokens: 1000 + 100 * seed },
      settings: {},
      curves: curvesOf(stage),
      warnings: [],
      measurements: await measure(rolloutsOf(stage), measured, seed),
    });
  }
}

/** Runs Python with no way to the Hub, and with the Python tests' helpers importable. */
export async function offlinePython(name: EnvironmentName): Promise<PythonEnvironment> {
  const { env, ...python } = await pythonEnvironment(name);
  const PYTHONPATH = [env.PYTHONPATH, productPath("packages/rewards-python/tests")].join(delimiter);
  return { ...python, env: { ...env, PYTHONPATH, HF_HUB_OFFLINE: "1", OMP_NUM_THREADS: "1" } };
}

export async function runPython(name: EnvironmentName, ...args: string[]): Promise<void> {
  const { executable, env } = await offlinePython(name);
  await promisify(execFile)(executable, args, { env });
}

/** An own task whose answer is 7 in three problems of four, as a study's `tasks` entry. */
export function writeOwnTask(folder: string): object {
  const lines = (first: number): string =>
    [7, 7, 7, 8].map((answer, n) => `{"prompt": "Guess ${first + n}", "answer": "${answer}"}\n`).join("");
  writeFileSync(join(folder, "train.jsonl"), lines(0));
  writeFileSync(join(folder, "validation.jsonl"), lines(10));
  writeFileSync(
    join(folder, "guess.py"),
    "def score(solution_str, ground_truth, **_):\n    return float(solution_str == ground_truth)\n",
  );
  return { train: "train.jsonl", validation: "validation.jsonl", reward: "guess:score" };
}
