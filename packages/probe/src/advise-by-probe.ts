import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import {
  byPromise,
  predictorOf,
  PROBE_ADVICE_VERSION,
  type ProbeAdvice,
  type ProbedCandidate,
  probeRecordOf,
  shippedMatrix,
} from "@crosstrain/advisor";
import type { Catalog } from "@crosstrain/catalog";
import { InputError, percent } from "@crosstrain/core";
import { loadCatalog } from "@crosstrain/plugins";
import { checkCounts, GRPO_STEPS, readableName } from "@crosstrain/study";
import { writeConfirmingStudy } from "./confirming-file.ts";
import { type Design, predictedStudy, SMALL_GPT_DEFAULTS } from "./probe-studies.ts";
import { type ProbedTask, probedTasks, type TaskChoice } from "./probed-task.ts";
import { type ProbeRunOptions, solvabilityOf, takeReadings } from "./readings.ts";

export interface ProbeOptions extends ProbeRunOptions {
  target: TaskChoice;
  candidates: readonly TaskChoice[];
  /** A Hugging Face id or a model's folder. Default: `small-gpt`, from random weights. */
  model?: string;
  /** Of the study whose result is predicted. Default: 2,000 for the small GPT, and an `sft` stage's for a model. */
  steps?: number;
  /** The target's validation problems to measure on. Default: 200 for the small GPT, and 50 for a model. */
  count?: number;
  /** For a model: the longest reply. Default 256. */
  maxNewTokens?: number;
  /** Holds a folder of work for each target and model. Default: `runs/probe`. */
  runs?: string;
}

const MAX_NEW_TOKENS = 256;
const MANY_CUT_OFF = 0.2;

/** A folder's whole path, since the probe's study files lie elsewhere. */
function modelFromHere(model: string): string {
  if (existsSync(model)) return resolve(model);
  if (/^[./]/.test(model)) throw new InputError(`The model's folder ${model} does not exist.`);
  return model;
}

function refuseUnknownTasks(tasks: ProbedTask[], catalog: Catalog): void {
  for (const { keys } of tasks) {
    if (!catalog.has(keys.task) && catalog.sources.some(({ id }) => id === keys.task))
      throw new InputError(
        `${keys.task} is corpus text. A probe takes only tasks, which have problems and solutions.`,
      );
    catalog.task(keys.task);
  }
}

/** Trains briefly on the target alone and on each mix, and predicts what a full study of each would find. */
export async function adviseByProbe(options: ProbeOptions): Promise<ProbeAdvice> {
  const { target: _, candidates: named, model: given, runs = join("runs", "probe"), ...rest } = options;
  const model = given === "small-gpt" ? undefined : given;
  const usual = model === undefined ? SMALL_GPT_DEFAULTS : { steps: GRPO_STEPS, count: 50 };
  const { steps = usual.steps, count = usual.count, maxNewTokens, plugins, requirements, ...others } = rest;
  checkCounts({ steps, count, maxNewTokens: maxNewTokens ?? MAX_NEW_TOKENS });
  if (model === undefined && maxNewTokens !== undefined)
    throw new InputError(
      "--max-new-tokens is for --model. The small GPT takes its limit from the solutions.",
    );

  const [target, ...candidates] = probedTasks(options.target, named);
  const running = { ...others, catalog: await loadCatalog({ plugins, requirements, base: others.catalog }) };
  refuseUnknownTasks([target, ...candidates], running.catalog);
  const design: Design =
    model === undefined
      ? { target }
      : { target, model: modelFromHere(model), maxNewTokens: maxNewTokens ?? MAX_NEW_TOKENS };
  const home = join(runs, readableName(target.name), readableName(basename(design.model ?? "small-gpt")));
  const study = predictedStudy(model ?? "the small GPT", steps);
  const size = { steps: study.probeSteps, problems: count };
  const matrix = shippedMatrix();
  const { readings, problems, warnings } = await takeReadings(design, candidates, size, home, running);

  const predict = predictorOf(matrix);
  const probed: ProbedCandidate[] = [];
  for (const [place, candidate] of candidates.entries()) {
    const reading = readings[place]!;
    const advice: ProbedCandidate = { task: candidate.label, ...predict(reading), reading };
    if (model !== undefined) {
      const { cutOff, ...solvability } = await solvabilityOf(design, candidate, count, home, running);
      advice.solvability = solvability;
      if (cutOff > MANY_CUT_OFF) {
        warnings.push(
          `${percent(cutOff)} of the model's tries at ${candidate.label} were cut off, so its pass@1 may be too low. Raise --max-new-tokens.`,
        );
      }
    }
    probed.push(advice);
  }
  if (model !== undefined || steps !== matrix.study.steps) {
    warnings.push(
      "The sizes and intervals were fitted to another model or length of training, and are unmeasured for this one.",
    );
  }

  const ranked = probed.toSorted(byPromise);
  const first = candidates[probed.indexOf(ranked[0]!)]!;
  return {
    format: "crosstrain-probe-advice",
    formatVersion: PROBE_ADVICE_VERSION,
    target: { task: target.label, problems },
    study,
    candidates: ranked,
    confirmWith: await writeConfirmingStudy(design, first, steps, home, options),
    record: probeRecordOf(matrix),
    warnings,
  };
}
