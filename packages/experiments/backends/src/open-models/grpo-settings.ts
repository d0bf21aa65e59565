/** The keys of language-model stages, with their defaults. Our own runs and the verl export both start here. */
import { z } from "zod";
import { configMix } from "../config-mix.ts";
import { adaptiveKey } from "../adaptive.ts";

export const GRPO_STEPS = 100;

const count = z.int().min(1);

const precision = z.enum(["auto", "float32", "bfloat16"]).default("auto");

/** What GRPO and evaluation share. */
const rolloutKeys = {
  maxNewTokens: count.default(1024),
  lenient: z.boolean().default(false),
  strict: z.boolean().default(false),
  terminationBonus: z.number().min(0).default(0.1),
  precision,
};

/** What GRPO and fine-tuning share. */
const adapterKeys = {
  train: configMix,
  steps: count.default(GRPO_STEPS),
  prompts: count.default(16),
  loraRank: count.default(32),
  loraAlpha: count.default(32),
  precision,
  microBatch: count.default(4),
  checkpointSteps: count.default(10),
  validate: z
    .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()))
    .optional(),
  validationProblems: count.optional(),
  validateEvery: count.optional(),
  checkpoint: z.enum(["last", "best", "best-loss"]).optional(),
};

// The rank, the samples and the KL weight are the paper's (Appendix D.2). It gives none of the others.
export const grpoSchema = z.strictObject({
  ...adapterKeys,
  adaptive: adaptiveKey,
  samples: z.int().min(2).default(16),
  learningRate: z.number().positive().default(1e-5),
  kl: z.number().min(0).default(0.001),
  loss: z.enum(["token-mean", "sequence-mean"]).default("token-mean"),
  temperature: z.number().positive().default(1),
  ...rolloutKeys,
  vllm: z.boolean().default(false),
  vllmMemoryShare: z.number().positive().max(1).default(0.4),
});

export const sftSchema = z.strictObject({
  ...adapterKeys,
  learningRate: z.number().positive().default(2e-4),
  /** Of validation's replies. */
  maxNewTokens: count.optional(),
});

export const samplingSchema = z.strictObject({ ...rolloutKeys, batch: count.default(64) });

/** Only a model that runs here shows its probabilities. */
export const localSamplingSchema = samplingSchema.extend({ solutionLosses: z.boolean().optional() });

export type GrpoSettings = z.infer<typeof grpoSchema>;
export type SftSettings = z.infer<typeof sftSchema>;
export type SamplingSettings = z.infer<typeof samplingSchema>;
