/** `{ kind: command, run: python train.py {train} {seed} {out}, train: { sums: 3, products: 1 }, rows: 2000 }` */
import { z } from "zod";
import { configMix } from "../config-mix.ts";
import type { StageData } from "../stage-data.ts";
import type { StageKind } from "../stage-kind.ts";
import { trainingTurns } from "../training-rows.ts";
import { commandSchema, namesSchema, placeholdersIn } from "./arguments.ts";
import { commandEngine, modelBefore, modelOfBase } from "./command-engine.ts";
import { checkTrainRows, heldOutUses, layoutSchema, writeTrainRows } from "./handed-rows.ts";
import { digestsOf } from "./named-files.ts";
import { checkProgram, OUT, outcomeOf, runProgram } from "./run-program.ts";

export const OWN_TRAINER = "own-trainer";

/** A stage holds its rows in memory. */
const MAX_ROWS = 5_000_000;

export const commandStageSchema = z.strictObject({
  run: commandSchema(["train", "seed", "out"], ["model", "validation", "test"]),
  train: configMix,
  rows: z.int().min(1).max(MAX_ROWS),
  files: namesSchema,
  heldOut: namesSchema,
  layout: layoutSchema,
});

type CommandSettings = z.infer<typeof commandStageSchema>;

const turnsOf = ({ train, rows }: CommandSettings, data: StageData, seed: number) =>
  trainingTurns({ train, steps: rows, prompts: 1 }, data, seed);

export const takesModel = ({ run }: Pick<CommandSettings, "run">): boolean =>
  placeholdersIn(run).includes("model");

/** What `command` stages start from. It runs nothing. */
export const ownTrainerStage: StageKind<{ model?: string }> = {
  role: "base",
  engine: commandEngine,
  revision: 1,
  schema: z.strictObject({ model: z.string().min(1).optional() }),
  modelFiles: [],
  identity: (settings) => settings,
  uses: () => [],
  digests: ({ model }, data) => digestsOf({ run: [], files: model ? [model] : [] }, data),
  async check() {},
  run: async ({ settings }) => outcomeOf(settings),
};

export const commandStage: StageKind<CommandSettings> = {
  role: "training",
  engine: commandEngine,
  revision: 1,
  unscored: true,
  schema: commandStageSchema,
  modelFiles: [OUT],
  identity: (settings) => settings,
  uses: (settings) => [
    ...settings.train.map(
      ({ config }) => ({ key: ["train"], config, split: "train", holds: "prompts" }) as const,
    ),
    ...heldOutUses(settings),
  ],
  digests: digestsOf,
  conflict: (settings) =>
    takesModel(settings) ? undefined : "its command has no {model}, so it would start afresh.",
  async check(settings, _, complain, data, earlier) {
    checkProgram(settings, data.home, complain);
    const model = modelOfBase(earlier[0]);
    if (earlier.length === 1 && takesModel(settings) && !model)
      throw complain(["run"], "has {model}, and the study names none to start from. Give `model`.");
    if (model && !takesModel(settings))
      throw complain(["run"], `lacks {model}, so the program would never be told of ${model}.`);
    const configs = settings.train.map(({ config }) => config);
    await checkTrainRows(configs, settings.layout, data, complain);
  },
  async preview(settings, _, data) {
    const total = settings.train.reduce((sum, { weight }) => sum + weight, 0);
    return Promise.all(
      settings.train.map(async ({ config, weight }) => {
        const { prompt, solution } = (await data.rows(config, "train"))[0]!;
        // The program decides how a row is worded, and where its loss falls.
        const text = [...prompt.map(({ content }) => content), solution].join("\n");
        return { config, example: [{ text, isLearnt: false }], rowsRead: (settings.rows * weight) / total };
      }),
    );
  },
  trainedRows: ({ settings, data, seed }) => turnsOf(settings, data, seed),
  readsMessages: ({ layout }) => layout === "messages",
  async run(job) {
    const { settings, data, seed, folder } = job;
    const rows = (await turnsOf(settings, data, seed)).map(({ row }) => row);
    const train = await writeTrainRows(folder, rows, settings);
    return runProgram(settings, { train, model: modelBefore(job) }, job);
  },
};
