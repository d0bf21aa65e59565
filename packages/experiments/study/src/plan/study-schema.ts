import { STUDY_DEVICES } from "@crosstrain/backends";
import { LEVELS } from "@crosstrain/core";
import { difficultySchema } from "@crosstrain/dataset";
import { isLossCurve, type StudyOutcome, studyResultsSchema } from "@crosstrain/results";
import { horizonSchema } from "@crosstrain/sources";
import { z } from "zod";

export const STUDY_FILE_VERSION = 1;
export const MAX_SEEDS = 1000;

// A whole number would lose its place among an object's keys.
const name = z
  .string()
  .regex(
    /^(\p{L}|[\d.]+% )\P{Cc}{0,199}$/u,
    "is not a valid name. Begin with a letter, and keep to one short line.",
  );

const keys = z.record(z.string(), z.unknown());

const named = <T extends z.ZodType>(item: T) =>
  z.record(name, item).refine((items) => Object.keys(items).length > 0, "is empty. Give at least one.");

export const taskNameSchema = z
  .string()
  .regex(
    /^[A-Za-z][\w./-]{0,63}$/,
    "is not a valid name. Use letters, digits and . _ - /, from a letter on.",
  );

/** Every id in the catalog has a slash, and no config of a dataset does. */
export function isTaskId(text: string): boolean {
  return text.includes("/");
}

const count = z.int().min(1);

export const generatedTaskSchema = z.strictObject({
  task: z.string().min(1).optional(),
  level: z.enum(LEVELS).optional(),
  difficulty: difficultySchema.optional(),
  rows: z.strictObject({ train: count, validation: count, test: count }).partial().optional(),
  settings: keys.optional(),
  horizon: horizonSchema.optional(),
});

const metric = z.string().min(1).optional();

const outcomeSchema = z.union(
  [
    z.enum(["accuracy", "loss", "area"]).transform((kind) => ({ kind })),
    z
      .string()
      .regex(/^pass@[1-9]\d*$/)
      .transform((text) => ({ kind: "pass@k" as const, k: Number(text.slice("pass@".length)) })),
    z
      .strictObject({ area: z.string().min(1) })
      .transform(({ area }) => ({ kind: "area" as const, metric: area })),
    z
      .strictObject({ stepsTo: z.number().positive(), metric })
      .refine(({ stepsTo, metric: curve }) => stepsTo <= 1 || isLossCurve(curve))
      .transform(({ stepsTo, ...rest }) => ({ kind: "steps" as const, threshold: stepsTo, ...rest })),
  ],
  { error: "is no outcome. Give accuracy, loss, pass@8, area or {stepsTo: 0.5}." },
) as z.ZodType<StudyOutcome>;

const texts = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string().min(1)))
  .default([]);

/** `{ a: 2 }` is short for `[{ [nameKey]: a, [numberKey]: 2 }]`. */
export function numbersAsList(value: unknown, nameKey: string, numberKey: string): unknown {
  const numbers = z.record(z.string(), z.number()).safeParse(value).data;
  return numbers
    ? Object.entries(numbers).map(([key, number]) => ({ [nameKey]: key, [numberKey]: number }))
    : value;
}

const guardSchema = z.preprocess(
  (value) => (typeof value === "string" ? { evaluation: value } : value),
  z.strictObject({ evaluation: z.string(), tolerance: z.number().positive().optional() }),
);

export const studyFileSchema = z.strictObject({
  version: z.literal(STUDY_FILE_VERSION).optional(),
  name: z
    .string()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._+-]{0,99}$/u,
      "names a folder. Use letters, digits, spaces and . _ + -.",
    )
    .optional(),
  question: z.string().optional(),
  data: z.string().min(1).optional(),
  plugins: texts,
  requirements: texts,
  tasks: z.record(taskNameSchema, keys).default({}),
  seeds: z.int().min(1).max(MAX_SEEDS).default(1),
  smallestEffect: z.number().positive().lt(1, "is not a fraction. Give 0.05 for five points.").optional(),
  /** Files of earlier releases may have it. Every verdict now allows for collapses. */
  rareCollapses: z.boolean().optional(),
  checkpoint: z.enum(["best", "last"]).optional(),
  guards: z
    .preprocess((value) => numbersAsList(value, "evaluation", "tolerance"), z.array(guardSchema))
    .default([]),
  budget: z
    .strictObject({ seeds: z.int().min(1).max(MAX_SEEDS), hours: z.number().positive() })
    .partial()
    .optional(),
  outcome: outcomeSchema.optional(),
  device: z.enum(STUDY_DEVICES).optional(),
  jobs: z.int().min(1).optional(),
  wandb: z.string().min(1).optional(),
  slurm: keys.default({}),
  defaults: z.record(z.string(), keys).default({}),
  bases: named(keys),
  stages: z.record(name, keys).default({}),
  conditions: named(z.unknown()),
  evaluations: named(keys),
  comparisons: z
    .array(
      z.strictObject({
        name: z.string().min(1).optional(),
        treatment: z.string(),
        control: z.string(),
        evaluation: z.string().optional(),
        outcome: outcomeSchema.optional(),
        smallestEffect: z.number().positive().optional(),
      }),
    )
    .optional(),
  figures: studyResultsSchema.shape.figures,
  paper: z.record(z.string(), z.record(z.string(), z.number().min(0).max(1))).default({}),
});

export type StudyFileContent = z.infer<typeof studyFileSchema>;

export const stageNamesSchema = z.array(z.string()).min(1);

export const describedConditionSchema = z.strictObject({
  stages: stageNamesSchema,
  description: z.string().optional(),
});

const rung = z.int().min(0).max(999);
const RUNGS = "is no difficulty. Give a whole number, or [lowest, highest].";

/** Its other keys are the engine's. */
export const evaluationSchema = z.looseObject({
  config: z.string(),
  description: z.string().optional(),
  metric: z.enum(["accuracy", "loss"]).optional(),
  split: z.enum(["validation", "test"]).default("validation"),
  level: z.enum(LEVELS).optional(),
  difficulty: z
    .union([rung, z.tuple([rung, rung]).refine(([lowest, highest]) => lowest <= highest, RUNGS)], {
      error: RUNGS,
    })
    .optional(),
  problems: z.int().min(1).optional(),
  temperature: z.number().min(0).default(0),
  samples: z.int().min(1).default(1),
});
