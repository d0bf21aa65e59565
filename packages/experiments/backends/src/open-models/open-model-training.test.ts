import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "@crosstrain/files";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { endpointStage } from "../endpoint/endpoint-stage.ts";
import { grpoStage } from "./grpo-stage.ts";
import { sftStage } from "./sft-stage.ts";
import { validationRows } from "./open-model-training.ts";

const chats = ["a", "b", "c"].map((solution) => ({
  data_source: "chats",
  prompt: [],
  solution,
  reward_model: { style: "none" },
}));
const data = {
  rows: async () => chats,
  select: async (sets) => (sets.length > 0 ? chats : []),
  sources: () => [],
};
const complain = (path, message) => new Error(`${path.join(".")} ${message}`);
const settingsOf = (kind, keys = {}) => kind.schema.parse({ train: "chats", ...keys });
const machine = { ranks: 2 };

test.each([sftStage, grpoStage])("validation is part of a stage's id only where there is some", (kind) => {
  const idOf = (keys) => fingerprint(kind.identity(settingsOf(kind, keys)));
  expect(idOf({ validate: [], checkpoint: "last", validateEvery: 3 })).toBe(idOf({}));
  expect(idOf({ validate: "chats", checkpoint: "last", validateEvery: 10 })).toBe(
    idOf({ validate: ["chats"] }),
  );
  const different = [{}, { validate: "chats" }, { validate: "chats", checkpoint: "best" }];
  expect(new Set(different.map(idOf)).size).toBe(3);
});

test.each([
  [grpoStage, { microBatch: 7 }, /has 256 rollouts a step .* multiple of 14/],
  [grpoStage, {}, /train cannot be used for RL: chats has rows with no checkable answer/],
  [sftStage, { prompts: 3 }, /prompts is 3, which does not divide among 2/],
  [sftStage, { checkpoint: "best" }, /checkpoint is best, .* Name their tasks in validate/],
])("a stage that cannot run says why (%#)", async (kind, keys, message) => {
  await expect(kind.check(settingsOf(kind, keys), machine, complain, data, [{}])).rejects.toThrow(message);
});

test("an endpoint has no loss", async () => {
  const checked = endpointStage.engine.checkDecoding({ samples: 0 }, machine, complain, { data });
  await expect(checked).rejects.toThrow(/an endpoint gives no probabilities/);
});

test("the trained rows end at the step that was kept", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "result.json"), '{"keptStep": 2}');
  const rowsOf = (keys) =>
    sftStage.trainedRows({
      settings: settingsOf(sftStage, { steps: 5, prompts: 2, ...keys }),
      seed: 0,
      folder,
      data,
    });
  const all = await rowsOf({});
  expect(all).toHaveLength(10);
  expect(await rowsOf({ validate: "chats", checkpoint: "best-loss" })).toEqual(all.slice(0, 4));
});

test("validation rows name their config only where another holds their task", async () => {
  const tasks = { easy: "sat/answer", hard: "sat/answer", sums: "omega/gcd" };
  const data = { select: async ([{ config }]) => [{ data_source: tasks[config] }] };
  const rows = await validationRows({ validate: Object.keys(tasks), steps: 1 }, data);
  expect(rows.map(({ config }) => config)).toEqual(["easy", "hard", undefined]);
});
