/** The study file's `slurm` key, and what it comes to for one stage. */

import { quote } from "@crosstrain/core";
import { checkSchema } from "@crosstrain/files";
import { isTraining, type PreparedStudy, type RunOptions, type Stage } from "@crosstrain/study";
import { z } from "zod";

/** One feeds the device while another scores. */
const CORES_A_PROCESS = 2;
const WARNING_SECONDS = 60;

const OUR_FLAG =
  /^--(array|chdir|dependency|error|job-name|no-requeue|output|signal|test-only|wait|wrap)(=|$)/;

/** YAML reads an account such as 1234 as a number. */
const word = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string().min(1));
const matching = (pattern: RegExp, advice: string) => word.refine((text) => pattern.test(text), advice);

const resourcesSchema = z
  .strictObject({
    partition: word,
    account: word,
    qos: word,
    constraint: word,
    // Slurm would read 2:30 as minutes and seconds, where most people mean hours and minutes.
    time: matching(
      /^(?=.*[1-9])(\d+|(\d+-)?\d+:\d\d:\d\d)$/,
      "must be minutes, hours:minutes:seconds or days-hours:minutes:seconds, such as 2:30:00.",
    ),
    gpus: matching(/^([\w.-]+:)?\d+$/, "must be a count, or a type and a count, such as a100:2."),
    cpus: z.int().min(1),
    memory: matching(/^\d+ ?[MGT]B?$/i, "must be a whole number with a unit, such as 32G."),
    nodes: z.int().min(1),
    restarts: z.int().min(0),
    options: z.array(
      z
        .string()
        .regex(/^--[a-z][\w-]*(=|$)/, "must be one long option of sbatch, such as --mail-type=FAIL.")
        .refine((flag) => !OUR_FLAG.test(flag), "is crosstrain's to set. Remove it."),
    ),
  })
  .partial();

export const slurmSchema = resourcesSchema.extend({
  kinds: z.record(z.string(), resourcesSchema).default({}),
  stages: z.record(z.string(), resourcesSchema).default({}),
});

export interface Request {
  /** For `sbatch`. */
  flags: string[];
  /** For the stage, so that it uses what it was given. */
  threads: number;
  ranks?: number;
  /** How often a job that is cut short starts again. */
  restarts: number;
}

const nameOf = (stage: Stage): string | undefined => (isTraining(stage) ? stage.definition.name : undefined);

function readSettings({ study, graph }: PreparedStudy): z.infer<typeof slurmSchema> {
  const { value, complain } = study.slurm;
  const settings = checkSchema(slurmSchema, value, complain);
  const known = {
    kinds: graph.stages.map(({ kindName }) => kindName),
    stages: graph.stages.flatMap((stage) => nameOf(stage) ?? []),
  };
  for (const key of ["kinds", "stages"] as const) {
    const stranger = Object.keys(settings[key]).find((name) => !known[key].includes(name));
    const names = [...new Set(known[key])].map((name) => quote(name)).join(", ");
    if (stranger !== undefined)
      throw complain([key, stranger], `is not among this study's ${key}: ${names}.`);
  }
  return settings;
}

/** How long before its limit a job is told to stop: no more than a fifth of a short one. */
function warningSeconds(time: string | undefined): number {
  if (time === undefined) return WARNING_SECONDS;
  const parts = time.split(/[-:]/).map(Number).reverse();
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = parts.length === 1 ? [0, ...parts] : parts;
  const limit = seconds + 60 * (minutes + 60 * (hours + 24 * days));
  return Math.min(WARNING_SECONDS, Math.ceil(limit / 5));
}

function loadsNoModel(stage: Stage): boolean {
  if (isTraining(stage)) return ["endpoint", "own-trainer"].includes(stage.kindName);
  const { parent, settings } = stage;
  return parent.kindName === "endpoint" || (parent.kindName === "command" && !settings.options.run);
}

/** A stage's own settings go before its kind's, and those before the study's. */
export function requestOf(prepared: PreparedStudy, stage: Stage, options: RunOptions): Request {
  const { kinds, stages, ...shared } = readSettings(prepared);
  const name = nameOf(stage);
  const own = { ...kinds[stage.kindName], ...(name === undefined ? {} : stages[name]) };
  // The study's counts are for training. Any other stage is one process, and would leave the rest idle.
  const isSpread = isTraining(stage) && !["model", "endpoint", "own-trainer"].includes(stage.kindName);
  const alone = { nodes: 1, gpus: shared.gpus?.replace(/(?<=^|:)0*[1-9]\d*$/, "1") };
  const named = { ...shared, ...(!isSpread && alone), ...own };
  const { partition, account, qos, constraint, time, nodes = 1, restarts = 20 } = named;

  const device = options.device ?? prepared.study.device;
  const namedGpus = device === "cpu" || loadsNoModel(stage) ? "0" : named.gpus;
  const gpuCount = Number(namedGpus?.split(":").at(-1) ?? 0);
  const processes = isSpread ? (options.ranks ?? Math.max(1, gpuCount)) : 1;
  const gpus = namedGpus ?? (device === "cuda" ? String(processes) : "0");
  const cpus = named.cpus ?? processes * (options.threads ?? CORES_A_PROCESS);

  const flags = Object.entries({
    partition,
    account,
    qos,
    constraint,
    time,
    nodes,
    "ntasks-per-node": 1,
    "cpus-per-task": cpus,
    gres: /(^|:)0+$/.test(gpus) ? undefined : `gpu:${gpus}`,
    mem: named.memory?.toUpperCase().replaceAll(/[ B]/g, ""),
    signal: `B:USR1@${warningSeconds(time)}`,
  }).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`]));
  return {
    flags: [...flags, ...(named.options ?? [])],
    threads: options.threads ?? Math.max(1, Math.floor(cpus / processes)),
    ranks: options.launcher ? undefined : processes,
    restarts,
  };
}
