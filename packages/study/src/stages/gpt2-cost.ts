/** What the small GPT-2's stages are expected to take. Their keys have passed the trainer's check by then. */
import { z } from "zod";
import type { StudyData } from "../data/study-data.ts";
import type { Gpt2Inputs, Options } from "./gpt2-inputs.ts";
import type { EvaluateSettings, StageCost } from "./stage-kind.ts";

/** A stored rollout's verdict and names. */
export const ROLLOUT_BYTES = 250;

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

export function imitationCost({ options }: { options: Options }, base: unknown): StageCost {
  const { steps, batchTokens } = pretrainSchema.parse(options);
  const parameters = parametersOf(base);
  return { tokens: steps * batchTokens, bytes: 4 * parameters, work: parameters * steps * batchTokens };
}

export function pretrainCost(settings: { options: Options }): StageCost {
  return imitationCost(settings, settings);
}

/** A rollout is taken to be as long as the teacher's solution. */
export function reinforceCost(
  { charactersAToken }: Gpt2Inputs,
  { train, options }: { train: { config: string; weight: number }[]; options: Options },
  data: StudyData,
  base: unknown,
): StageCost {
  const { steps, prompts, samples } = rlSchema.parse(options);
  const weights = train.reduce((sum, { weight }) => sum + weight, 0);
  const total = (column: "prompt" | "solution"): number =>
    train.reduce((sum, { config, weight }) => sum + weight * data.lengths(config, "train", column).mean, 0) *
    ((steps * prompts) / (weights * charactersAToken));
  const tokens = Math.round(samples * total("solution"));
  const parameters = parametersOf(base);
  return { tokens, bytes: 4 * parameters, work: parameters * (tokens + total("prompt")) };
}

export async function gpt2EvaluationCost(
  { charactersAToken }: Gpt2Inputs,
  { sets, samples, temperature }: EvaluateSettings,
  data: StudyData,
  base: unknown,
): Promise<StageCost> {
  const rows = await data.select(sets);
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
