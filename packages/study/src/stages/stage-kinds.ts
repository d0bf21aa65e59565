import { endpointStage } from "./endpoint-stage.ts";
import { grpoStage } from "./grpo-stage.ts";
import { modelStage } from "./model-stage.ts";
import { pretrainStage } from "./pretrain-stage.ts";
import { reinforceStage, textReinforceStage } from "./reinforce-stage.ts";
import { sftStage } from "./sft-stage.ts";
import { smallGptStage, textSftStage } from "./small-gpt-stages.ts";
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
};

const AFTER_SMALL_GPT: Readonly<Record<string, StageKind>> = {
  sft: textSftStage,
  reinforce: textReinforceStage,
};

/** A training stage's `kind` names a method, and its keys depend on the kind of base that it follows. */
export function kindAfter(baseKind: unknown, name: string): StageKind {
  return (baseKind === SMALL_GPT && AFTER_SMALL_GPT[name]) || STAGE_KINDS[name]!;
}
