/** `{ kind: sft, train: [comp-easy, gcd-easy], steps: 100 }`: supervised fine-tuning on rows' solutions. */
import type { ProblemRow } from "@crosstrain/core";
import type { Complain } from "@crosstrain/files";
import { ownSolution } from "../data/own-tasks.ts";
import type { StudyData } from "../data/study-data.ts";
import { trainingTurns } from "../data/training-rows.ts";
import { without } from "../plan/fingerprint.ts";
import { sftSchema, type SftSettings } from "./grpo-settings.ts";
import { preflight } from "./open-model-check.ts";
import { rowKeys } from "./open-model-spec.ts";
import { ADAPTER_STAGE, checkAdapterStage, INCIDENTAL_KEYS, trainAdapter } from "./open-model-training.ts";
import type { StageKind } from "./stage-kind.ts";

function solutionOf(row: ProblemRow, data: StudyData): string {
  return data.ownTasks.has(row.data_source) ? ownSolution(row) : row.solution;
}

async function solvedRows(settings: SftSettings, data: StudyData, seed: number): Promise<ProblemRow[]> {
  return (await trainingTurns(settings, data, seed)).map(({ row }) => ({
    ...row,
    solution: solutionOf(row, data),
  }));
}

/** Every row counts, since each seed draws its own. */
async function checkSolutions({ train }: SftSettings, data: StudyData, complain: Complain): Promise<void> {
  for (const { config } of train) {
    const rows = await data.rows(config, "train");
    const lacking = rows.filter((row) => solutionOf(row, data).trim() === "").length;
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
  identity: (settings) => without(INCIDENTAL_KEYS, settings),
  async check(settings, machine, complain, data, earlier) {
    const step = { count: settings.prompts, words: "prompts a step" };
    checkAdapterStage(settings, step, { ranks: machine.ranks, earlier }, complain);
    await checkSolutions(settings, data, complain);
    await preflight({ base: earlier[0], rows: await solvedRows(settings, data, 0) }, machine, complain, data);
  },
  async run(job) {
    const rows = await solvedRows(job.settings, job.data, job.seed);
    return trainAdapter(job, { stage: "sft", ...(await rowKeys(job.folder, rows)) });
  },
};
