/** Has each kind of model write graded rollouts into the job's folder, through the code that studies use. */
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
  BASE_FILE,
  type Decoding,
  type Endpoint,
  fetchModel,
  runPythonStage,
  sampleEndpoint,
  sampleOpenModel,
  type SamplingJob,
  type StageOutcome,
} from "@crosstrain/backends";
import type { ProblemRow } from "@crosstrain/core";
import { writeArrow } from "@crosstrain/dataset";
import type { OpenModel, SmallGpt } from "./find-model.ts";

export type EvalModel = SmallGpt | OpenModel | { kind: "endpoint"; endpoint: Endpoint };

async function sampleSmallGpt(
  { weights }: SmallGpt,
  rows: ProblemRow[],
  { temperature, samples, options }: Decoding,
  job: SamplingJob,
): Promise<StageOutcome> {
  await writeArrow(join(job.folder, "problems.arrow"), rows);
  const spec = {
    formatVersion: 1,
    stage: "evaluate",
    out: ".",
    from: weights,
    problems: [{ files: ["problems.arrow"] }],
    seed: job.seed,
    device: job.machine.device,
    threads: job.machine.threads,
    ...options,
    ...(samples === 0 && { metric: "loss" }),
    rewards: [...job.data.scorers].map(([task, scorer]) => ({ task, function: scorer })),
    rewardFolder: job.data.home,
    // It always decodes greedily, and samples as well when asked.
    ...(temperature === 0 ? { samples: 0 } : { temperature, samples }),
  };
  return runPythonStage({ environment: "trainer", name: "crosstrain_trainer" }, spec, job, {
    distributed: false,
  });
}

async function baseFile({ base }: OpenModel, job: SamplingJob): Promise<string> {
  if ("file" in base) return base.file;
  const folder = join(job.folder, "base");
  await mkdir(folder, { recursive: true });
  await fetchModel(base, { ...job, folder });
  return join(folder, BASE_FILE);
}

export async function sampleModel(
  model: EvalModel,
  rows: ProblemRow[],
  decoding: Decoding,
  job: SamplingJob,
): Promise<StageOutcome> {
  if (model.kind === "small-gpt") return sampleSmallGpt(model, rows, decoding, job);
  if (model.kind === "endpoint") return sampleEndpoint(model.endpoint, rows, decoding, job);
  return sampleOpenModel({ base: await baseFile(model, job), adapter: model.adapter }, rows, decoding, job);
}
