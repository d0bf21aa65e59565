import { type ProblemRow, randomStream } from "@crosstrain/core";
import { apportion, interleave } from "@crosstrain/dataset";
import type { SftSettings } from "../stages/grpo-settings.ts";
import type { StudyData } from "./study-data.ts";

type Mix = Pick<SftSettings, "train" | "steps" | "prompts">;

/** Shuffled afresh each time that they run out. */
function* epochs(rows: readonly ProblemRow[], seed: number, config: string): Generator<ProblemRow, never> {
  const stream = randomStream(seed, `grpo/${config}`);
  for (let epoch = 0; ; epoch++) yield* stream(epoch).shuffle([...rows]);
}

/**
 * Exactly the prompts of a stage, in order. TRL and verl cannot weight their inputs, so the weights are built in,
 * and conditions that share a task meet its problems in the same order.
 */
export async function trainingTurns(
  { train, steps, prompts }: Mix,
  data: StudyData,
  seed: number,
): Promise<{ config: string; row: ProblemRow }[]> {
  const sources: Generator<ProblemRow, never>[] = [];
  for (const { config } of train) sources.push(epochs(await data.rows(config, "train"), seed, config));
  const counts = apportion(
    steps * prompts,
    train.map(({ weight }) => weight),
  );
  return Array.from(interleave(counts), (turn) => ({
    config: train[turn]!.config,
    row: sources[turn]!.next().value,
  }));
}

/** The rows of `trainingTurns`. */
export async function trainingRows(mix: Mix, data: StudyData, seed: number): Promise<ProblemRow[]> {
  return (await trainingTurns(mix, data, seed)).map(({ row }) => row);
}
