import { commandStage, OWN_TRAINER, ownTrainerStage } from "./command/command-stage.ts";
import { endpointStage } from "./endpoint/endpoint-stage.ts";
import { grpoStage } from "./open-models/grpo-stage.ts";
import { modelStage } from "./open-models/model-stage.ts";
import { pretrainStage } from "./gpt/pretrain-stage.ts";
import { reinforceStage, textReinforceStage } from "./gpt/reinforce-stage.ts";
import { sftStage } from "./open-models/sft-stage.ts";
import { smallGptStage, textSftStage } from "./gpt/small-gpt-stages.ts";
import type { StageKind } from "./stage-kind.ts";

export const SMALL_GPT = "small-gpt";

/** Every `kind` that a study file can name. */
export const STAGE_KINDS: Readonly<Record<string, StageKind>> = {
  pretrain: pretrainStage,
  reinforce: reinforceStage,
  [SMALL_GPT]: smallGptStage,
  model: modelStage,
  sft: sftStage,
  grpo: grpoStage,
  endpoint: endpointStage,
  [OWN_TRAINER]: ownTrainerStage,
  command: commandStage,
};

const AFTER_SMALL_GPT: Readonly<Record<string, StageKind>> = {
  sft: textSftStage,
  reinforce: textReinforceStage,
};

/** A training stage's `kind` names a method, and its keys depend on the kind of base that it follows. */
export function kindAfter(baseKind: unknown, name: string): StageKind {
  return (baseKind === SMALL_GPT && AFTER_SMALL_GPT[name]) || STAGE_KINDS[name]!;
}
