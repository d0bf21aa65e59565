import { LEVELS } from "@crosstrain/core";
import { studyResultsSchema } from "@crosstrain/results";
import { z } from "zod";
import { STUDY_DEVICES } from "../run/machine.ts";

export const STUDY_FILE_VERSION = 1;
export const MAX_SEEDS = 1000;

// Beginning with a letter keeps a name in its place among an object's keys.
const name = z
  .string()
  .regex(/^\p{L}\P{Cc}{0,99}$/u, "is not a valid name. Begin with a letter, and keep to one short line.");

const keys = z.record(z.string(), z.unknown());

const named = <T extends z.ZodType>(item: T) =>
  z.record(name, item).refine((items) => Object.keys(items).length > 0, "is empty. Give at least one.");

// With no slash, it cannot be mistaken for one of our task ids.
const taskName = z
  .string()
  .regex(/^[A-Za-z][\w.-]{0,63}$/, "is not a valid name. Use letters, digits and . _ -, from a letter on.");

const ownTaskSchema = z.strictObject({
  train: z.string().min(1).optional(),
  validation: z.string().min(1).optional(),
  test: z.string().min(1).optional(),
  reward: z
    .string()
    .regex(
      /^[\p{L}_][\p{L}\p{N}_.]*:[\p{L}_][\p{L}\p{N}_]*$/u,
      "must be module:function, such as my_rewards:compute_score.",
    ),
});

export const studyFileSchema = z.strictObject({
  version: z.literal(STUDY_FILE_VERSION).optional(),
  name: z
    .string()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{N} ._+-]{0,99}$/u,
      "names a folder. Use letters, digits, spaces and . _ + -.",
    )
    .optional(),
  question: z.string().optional(),
  data: z.string().min(1).optional(),
  tasks: z.record(taskName, ownTaskSchema).default({}),
  seeds: z.int().min(1).max(MAX_SEEDS).default(1),
  device: z.enum(STUDY_DEVICES).optional(),
  jobs: z.int().min(1).optional(),
  slurm: keys.default({}),
  defaults: z.record(z.string(), keys).default({}),
  bases: named(keys),
  stages: z.record(name, keys).default({}),
  conditions: named(z.array(z.string()).min(1)),
  evaluations: named(keys),
  comparisons: z
    .array(
      z.strictObject({
        name: z.string().min(1).optional(),
        treatment: z.string(),
        control: z.string(),
        evaluation: z.string().optional(),
      }),
    )
    .optional(),
  figures: studyResultsSchema.shape.figures,
  paper: z.record(z.string(), z.record(z.string(), z.number().min(0).max(1))).default({}),
});

export type StudyFileContent = z.infer<typeof studyFileSchema>;

/** Its other keys are the engine's. */
export const evaluationSchema = z.looseObject({
  config: z.string(),
  split: z.enum(["validation", "test"]).default("validation"),
  level: z.enum(LEVELS).optional(),
  problems: z.int().min(1).optional(),
  temperature: z.number().min(0).default(0),
  samples: z.int().min(1).default(1),
});
