/** `{ kind: sft, train: [comp-easy, gcd-easy], steps: 100 }`: supervised fine-tuning on rows' solutions. */
import type { Complain } from "@crosstrain/files";
import type { StageData } from "../stage-data.ts";
import { trainingRows } from "../training-rows.ts";
import { sftSchema, type SftSettings } from "./grpo-settings.ts";
import { gradingKeys } from "./open-model-spec.ts";
import { ADAPTER_STAGE, adapterIdentity, checkAdapterStage, trainAdapter } from "./open-model-training.ts";
import type { StageKind } from "../stage-kind.ts";

/** Every row counts, since each seed draws its own. */
async function checkSolutions({ train }: SftSettings, data: StageData, complain: Complain): Promise<void> {
  for (const { config } of train) {
    const rows = await data.rows(config, "train");
    const lacking = rows.filter((row) => row.solution.trim() === "").length;
    if (lacking === 0) continue;
    throw complain(
      ["train"],
      `names ${config}, and ${lacking} of its ${rows.length} train rows have no solution to learn from. ` +
        "Give each row the text of a whole reply as its `solution`, or train it with grpo.",
    );
  }
}

export const sftStage: StageKind<SftSettings> = {
  ...ADAPTER_STAGE,
  revision: 1,
  unscored: true,
  schema: sftSchema,
  // `defaults` may give a limit to a stage that writes nothing.
  identity: (settings) =>
    adapterIdentity(settings.validate?.length ? settings : { ...settings, maxNewTokens: undefined }),
  async check(settings, machine, complain, data, earlier) {
    if (settings.prompts % machine.ranks !== 0)
      throw complain(
        ["prompts"],
        `is ${settings.prompts}, which does not divide among ${machine.ranks} processes.`,
      );
    await checkSolutions(settings, data, complain);
    const rows = await trainingRows(settings, data, 0);
    await checkAdapterStage(settings, { rows }, { machine, data, earlier }, complain);
  },
  async run(job) {
    const rows = await trainingRows(job.settings, job.data, job.seed);
    return trainAdapter(job, { stage: "sft", ...(await gradingKeys(job.folder, rows, job.data)) });
  },
};
