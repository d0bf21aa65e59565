import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { judgeScreening, PROBE_ADVICE_VERSION, type ProbeAdvice, screeningLimits } from "@crosstrain/advisor";
import type { Catalog } from "@crosstrain/catalog";
import { InputError, percent } from "@crosstrain/core";
import { loadCatalog } from "@crosstrain/plugins";
import { openSource } from "@crosstrain/sources";
import {
  checkCounts,
  GRPO_STEPS,
  readableName,
  type RunOptions,
  runStudy,
  screenMix,
} from "@crosstrain/study";
import {
  complainOfFlags,
  type Probe,
  shortFormOf,
  solvabilityFormOf,
  writeStudyFile,
} from "./probe-study.ts";
import { type ProbedTask, probedTasks, type TaskChoice } from "./probed-task.ts";

export interface ProbeOptions extends Omit<RunOptions, "study" | "data" | "out"> {
  target: TaskChoice;
  candidates: readonly TaskChoice[];
  /** A Hugging Face id or a model's folder. Default: `small-gpt`, from random weights. */
  model?: string;
  /** Of each run. Default: 2,000 for the small GPT, and an `sft` stage's for a model. */
  steps?: number;
  /** The target's validation problems to measure on. Default: 200 for the small GPT, and 50 for a model. */
  count?: number;
  /** For a model: the longest reply. Default 256. */
  maxNewTokens?: number;
  /** Holds a folder of work for each target and model. Default: `runs/probe`. */
  runs?: string;
}

const SMALL_GPT_DEFAULTS = { steps: 2000, count: 200, maxNewTokens: undefined };
const MODEL_DEFAULTS = { steps: GRPO_STEPS, count: 50, maxNewTokens: 256 };
const CANDIDATE_SHARE = 0.5;
const MANY_CUT_OFF = 0.2;

/** A folder's whole path, since the probe's study file lies elsewhere. */
function modelFromHere(model: string): string {
  if (existsSync(model)) return resolve(model);
  if (/^[./]/.test(model)) throw new InputError(`The model's folder ${model} does not exist.`);
  return model;
}

function refuseUnknownTasks(tasks: ProbedTask[], catalog: Catalog): void {
  for (const { keys } of tasks) {
    if ("file" in keys) continue;
    if (!catalog.has(keys.task) && catalog.sources.some(({ id }) => id === keys.task))
      throw new InputError(
        `${keys.task} is corpus text. A probe takes only tasks, which have problems and solutions.`,
      );
    catalog.task(keys.task);
  }
}

async function refuseUnscored({ name, label, keys }: ProbedTask): Promise<void> {
  if (
    !("file" in keys) ||
    (await openSource({ file: [keys.file] }, { name, home: ".", split: false })).scorer
  )
    return;
  throw new InputError(
    `${label} has no answers to check, and a probe reads accuracy. crosstrain mix judges it by its loss.`,
  );
}

function probeOf(options: ProbeOptions): Probe {
  const model = options.model === "small-gpt" ? undefined : options.model;
  const usual = model === undefined ? SMALL_GPT_DEFAULTS : MODEL_DEFAULTS;
  const { steps = usual.steps, count = usual.count, maxNewTokens = usual.maxNewTokens } = options;
  checkCounts({ steps, count, maxNewTokens: maxNewTokens ?? 1 });
  if (model === undefined && maxNewTokens !== undefined)
    throw new InputError(
      "--max-new-tokens is for --model. The small GPT takes its limit from the solutions.",
    );
  const [target, ...candidates] = probedTasks(options.target, options.candidates);
  return { target, candidates, model: model && modelFromHere(model), steps, problems: count, maxNewTokens };
}

/** The screening round of a search for a mix: one run on the target alone, and one with each candidate. */
export async function adviseByProbe(options: ProbeOptions): Promise<ProbeAdvice> {
  const probe = probeOf(options);
  const { target, candidates, model, steps } = probe;
  const { runs = join("runs", "probe"), plugins, requirements, ...others } = options;
  const catalog = await loadCatalog({ plugins, requirements, base: options.catalog });
  refuseUnknownTasks([target, ...candidates], catalog);
  await refuseUnscored(target);
  const home = join(runs, readableName(target.name), readableName(basename(model ?? "small-gpt")));
  const [study, out] = [join(home, "study.yaml"), join(home, "search")];
  const text = { file: study, complain: complainOfFlags(probe) };

  const screened = await screenMix(
    { ...others, catalog, study, out },
    { ...text, value: shortFormOf(probe) },
  );
  const untrained =
    model === undefined
      ? undefined
      : await runStudy(
          { ...others, catalog, study, out: join(home, "solvability") },
          { ...text, value: solvabilityFormOf(probe) },
        );
  const warnings = [
    ...new Set(screened.stages.flatMap((stage) => stage.runs.flatMap((run) => run.warnings))),
  ];
  const probed = candidates.map(({ name, label }, place) => {
    const { accuracy: rate, cutOff = 0 } = untrained?.results.conditions[0]!.scores[place] ?? {};
    if (cutOff > MANY_CUT_OFF) {
      warnings.push(
        `${percent(cutOff)} of the model's tries at ${label} were cut off, so its pass@1 may be too low. Raise --max-new-tokens.`,
      );
    }
    return {
      task: label,
      ...judgeScreening(screened.comparisons.find(({ treatment }) => treatment === name)!),
      solvability: rate && { mean: rate.mean, low: rate.low, high: rate.high },
    };
  });
  return {
    format: "crosstrain-probe-advice",
    formatVersion: PROBE_ADVICE_VERSION,
    target: { task: target.label, problems: screened.evaluations[0]!.problems },
    study: {
      model: options.model ?? "the small GPT",
      steps,
      share: CANDIDATE_SHARE,
      probeSteps: steps,
      probeSeeds: 1,
    },
    candidates: probed.sort((a, b) => b.change.mean - a.change.mean),
    confirmWith: await writeStudyFile(probe, home, options),
    searchFolder: out,
    record: screeningLimits(),
    warnings,
  };
}
