import { endpointStage } from "./endpoint-stage.ts";
import { grpoStage } from "./grpo-stage.ts";
import { modelStage } from "./model-stage.ts";
import { pretrainStage } from "./pretrain-stage.ts";
import { reinforceStage } from "./reinforce-stage.ts";
import { sftStage } from "./sft-stage.ts";
import type { StageKind } from "./stage-kind.ts";

/** Every `kind` that a study file can name. */
export const STAGE_KINDS: Readonly<Record<string, StageKind>> = {
  pretrain: pretrainStage,
  reinforce: reinforceStage,
  model: modelStage,
  sft: sftStage,
  grpo: grpoStage,
  endpoint: endpointStage,
};
