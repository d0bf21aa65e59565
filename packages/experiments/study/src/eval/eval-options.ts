import type { endpointSchema, MachineOptions } from "@crosstrain/backends";
import type { CatalogOptions } from "@crosstrain/catalog";
import { InputError, type Level, LEVELS, type OnProgress, type Split, SPLITS } from "@crosstrain/core";
import { checkSchema, type Complain } from "@crosstrain/files";
import type { FileSourceInput } from "@crosstrain/sources";
import { z } from "zod";

/** Rows and completions are held in memory. */
const MAX_ROLLOUTS = 1_000_000;

export interface EvalOptions extends CatalogOptions, Pick<MachineOptions, "device" | "threads" | "python"> {
  /** A task's id, a file of rows, or the keys of a source. */
  task: FileSourceInput;
  /** Default: `loss` for rows with no checkable answer, and otherwise `accuracy`. */
  metric?: "accuracy" | "loss";
  /** A Hugging Face id or folder, a PEFT adapter, a study's training stage, or with `endpoint` the served name. */
  model: string;
  /** An OpenAI-compatible server, with the keys of a study's `endpoint` base. */
  endpoint?: Omit<z.input<typeof endpointSchema>, "model">;
  /** Default: both. */
  level?: Level;
  /** Difficulty levels, in place of easy and hard. */
  difficulty?: number[];
  /** Changes to each level's settings, as in a recipe. */
  settings?: Record<string, unknown>;
  /** Default `validation`, but `all` for a file that is named as a test or validation set. */
  split?: Split | "all";
  /** Of each level. Default 50. */
  problems?: number;
  /** For each problem. Default 8, or 1 at temperature 0. */
  samples?: number;
  /** Default 1. 0 is greedy. */
  temperature?: number;
  /** Draws the problems and the samples. Default 0. */
  seed?: number;
  /** Default 1024, or the small GPT's own limit. */
  maxNewTokens?: number;
  /** Rollouts that a Hugging Face model writes at once. Default 64. */
  batch?: number;
  lenient?: boolean;
  strict?: boolean;
  /** The k of pass@k. Default: the samples. */
  k?: number[];
  /** The rollouts' file. Default: one under `runs/eval`, named after what was measured. */
  out?: string;
  /** Stops the work, which the same call resumes. */
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  onProgress?: OnProgress;
}

const count = z.int().min(1);

const optionsSchema = z.object({
  metric: z.enum(["accuracy", "loss"]).optional(),
  model: z.string().min(1),
  level: z.enum(LEVELS).optional(),
  difficulty: z.array(z.int().min(0)).min(1).optional(),
  split: z.enum([...SPLITS, "all"]).optional(),
  problems: count.default(50),
  samples: count.optional(),
  temperature: z.number().min(0).default(1),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0),
  maxNewTokens: count.optional(),
  batch: count.optional(),
  lenient: z.boolean().optional(),
  strict: z.boolean().optional(),
  k: z.array(count).optional(),
});

export type CheckedOptions = z.infer<typeof optionsSchema> & { samples: number };

export const complain: Complain = (path, message) => new InputError(`eval: ${path.join(".")} ${message}`);

export function levelsOf({
  level,
  difficulty,
}: Pick<EvalOptions, "level" | "difficulty">): { level?: Level; difficulty?: number }[] {
  if (!difficulty) return (level ? [level] : LEVELS).map((each) => ({ level: each }));
  if (level) throw complain(["difficulty"], "cannot stand beside a level. Give one of the two.");
  return [...new Set(difficulty)].map((each) => ({ difficulty: each }));
}

export function checkedOptions(options: EvalOptions): CheckedOptions {
  const checked = checkSchema(optionsSchema, options, complain);
  const { temperature, samples = temperature === 0 ? 1 : 8, problems, k = [] } = checked;
  if (temperature === 0 && samples > 1)
    throw complain(
      ["samples"],
      `is ${samples}, and at temperature 0 all would be alike. Raise the temperature.`,
    );
  if (Math.max(...k) > samples) throw complain(["k"], `is at most the samples, ${samples}. Raise those.`);
  if (problems * samples * levelsOf(checked).length > MAX_ROLLOUTS)
    throw complain(["problems"], `× samples gives over ${MAX_ROLLOUTS} rollouts, which is the limit.`);
  return { ...checked, samples };
}
