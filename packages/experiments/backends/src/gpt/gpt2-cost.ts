/** What the small GPT-2's stages are expected to take. Their keys have passed the trainer's check by then. */
import { z } from "zod";
import type { StageData } from "../stage-data.ts";
import type { Gpt2Inputs, Options } from "./gpt2-inputs.ts";
import type { EvaluateSettings, StageCost } from "../stage-kind.ts";

/** A stored rollout's verdict and names. */
export const ROLLOUT_BYTES = 250;

/** In float32, and again for transformers, where attention is three times as wide. */
const BYTES_A_PARAMETER = 10;

/** Reading a token, beside writing and scoring one. */
const READING_SHARE = 0.1;

// The trainer's own defaults (gpt/spec.py). A slow test holds a forecast against what a run then counts.
const or = (value: number): z.ZodCatch<z.ZodNumber> => z.number().catch(value);
export const modelSchema = z.object({
  layers: or(3),
  width: or(192),
  vocabulary: or(1024),
  context: or(1024),
});
export const pretrainSchema = z.object({ steps: or(4000), batchTokens: or(262_144) });
export const rlSchema = z.object({ steps: or(750), prompts: or(16), samples: or(16) });

function parametersOf(base: unknown): number {
  const { layers, width, vocabulary } = modelSchema.parse((base as { options: Options }).options.model ?? {});
  return 12 * layers * width ** 2 + 2 * vocabulary * width;
}

export function trainingCost({ options }: { options: Options }, base: unknown): StageCost {
  const { steps, batchTokens } = pretrainSchema.parse(options);
  const parameters = parametersOf(base);
  return {
    tokens: steps * batchTokens,
    bytes: BYTES_A_PARAMETER * parameters,
    work: parameters * steps * batchTokens,
  };
}

export function pretrainCost(settings: { options: Options }): StageCost {
  return trainingCost(settings, settings);
}

/** A rollout is taken to be as long as the teacher's solution. */
export function reinforceCost(
  { charactersAToken }: Gpt2Inputs,
  { train, options }: { train: { config: string; weight: number }[]; options: Options },
  data: StageData,
  base: unknown,
): StageCost {
  const { steps, prompts, samples } = rlSchema.parse(options);
  const weights = train.reduce((sum, { weight }) => sum + weight, 0);
  const total = (column: "prompt" | "solution"): number =>
    train.reduce((sum, { config, weight }) => sum + weight * data.lengths(config, "train", column).mean, 0) *
    ((steps * prompts) / (weights * charactersAToken));
  const tokens = Math.round(samples * total("solution"));
  const parameters = parametersOf(base);
  return { tokens, bytes: BYTES_A_PARAMETER * parameters, work: parameters * (tokens + total("prompt")) };
}

export async function gpt2EvaluationCost(
  { charactersAToken }: Gpt2Inputs,
  { sets, samples, temperature }: EvaluateSettings,
  data: StageData,
  base: unknown,
): Promise<StageCost> {
  const rows = await data.select(sets);
  if (samples === 0) {
    const texts = rows.flatMap(({ prompt, solution }) => [...prompt.map(({ content }) => content), solution]);
    const tokens = Math.round(texts.reduce((sum, text) => sum + text.length, 0) / charactersAToken);
    return { tokens, bytes: ROLLOUT_BYTES * rows.length, work: READING_SHARE * parametersOf(base) * tokens };
  }
  // It always decodes greedily too.
  const rounds = temperature === 0 ? 1 : samples + 1;
  const characters = rounds * rows.reduce((sum, { solution }) => sum + solution.length, 0);
  const tokens = Math.round(characters / charactersAToken);
  return {
    tokens,
    bytes: characters + ROLLOUT_BYTES * rounds * rows.length,
    work: parametersOf(base) * tokens,
  };
}
