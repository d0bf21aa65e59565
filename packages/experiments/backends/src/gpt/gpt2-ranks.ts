/** The trainer learns how many ranks it has only once they start, which may be hours into a study. */
import type { Complain } from "@crosstrain/files";
import type { Machine } from "../process/machine.ts";
import { modelSchema, pretrainSchema, rlSchema } from "./gpt2-cost.ts";
import type { Options } from "./gpt2-inputs.ts";

export function checkPretrainRanks(options: Options, { ranks }: Machine, complain: Complain): void {
  const unit = modelSchema.parse(options.model ?? {}).context * ranks;
  if (pretrainSchema.parse(options).batchTokens % unit !== 0)
    throw complain(["batchTokens"], `must be a multiple of ${unit}, for ${ranks} ranks.`);
}

export function checkRlRanks(options: Options, { ranks }: Machine, complain: Complain): void {
  if (rlSchema.parse(options).prompts < ranks)
    throw complain(["prompts"], `must be ${ranks} or more, for ${ranks} ranks.`);
}
