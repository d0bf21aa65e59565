import type { ProblemRow } from "@crosstrain/core";
import { Mixture, sourceOf } from "@crosstrain/sources";
import type { SftSettings } from "./open-models/grpo-settings.ts";
import type { StageData } from "./stage-data.ts";

type Mix = Pick<SftSettings, "train" | "steps" | "prompts">;

/** Exactly the prompts of a stage, in order. TRL and verl cannot weight their inputs, so the weights are built in. */
export async function trainingTurns(
  { train, steps, prompts }: Mix,
  data: StageData,
  seed: number,
): Promise<{ config: string; row: ProblemRow }[]> {
  const parts = [];
  for (const { config, weight } of train)
    parts.push({ source: sourceOf(config, await data.rows(config, "train")), weight });
  const mixture = new Mixture("The stage", parts, { rows: { train: steps * prompts }, epochs: { seed } });
  const turns = [];
  for await (const { source, item } of mixture.turns("train")) turns.push({ config: source, row: item });
  return turns;
}

/** The rows of `trainingTurns`. */
export async function trainingRows(mix: Mix, data: StageData, seed: number): Promise<ProblemRow[]> {
  return (await trainingTurns(mix, data, seed)).map(({ row }) => row);
}
