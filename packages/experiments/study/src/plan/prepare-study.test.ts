import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { pendingJobs } from "../run/pending-jobs.ts";
import { prepareStudy } from "./prepare-study.ts";
import { stageFolder } from "../run/run-folder.ts";
import { buildSmokeData, writeStudy } from "../studies.test-support.ts";

const data = await buildSmokeData();
const prepare = (changes = {}, out = tempFolder()) => prepareStudy({ study: writeStudy(data, changes), out });
const idsOf = async (changes = {}) => (await prepare(changes)).graph.stages.map(({ id }) => id);
const base = (keys: object) => ({ bases: { base: { kind: "pretrain", corpus: "with-dfs", ...keys } } });
const rl = (keys: object) => ({ stages: { rl: { kind: "reinforce", train: "sat-trace-easy", ...keys } } });

test("conditions that begin alike share those stages", async () => {
  const { graph } = await prepare({
    stages: { a: { kind: "reinforce", train: "countdown-trace-easy" }, b: rl({}).stages.rl },
    checkpoint: "last",
    conditions: {
      a: ["base", "a"],
      forward: ["base", "a", "b"],
      reverse: ["base", "b", "a"],
      twin: ["base", "a"],
    },
  });
  expect(graph.stages.map(({ label }) => label)).toEqual([
    "base",
    "base → a",
    "base → a → greedy evaluation",
    "base → a → b",
    "base → a → b → greedy evaluation",
    "base → b",
    "base → b → a",
    "base → b → a → greedy evaluation",
  ]);
});

// The stages are: base, its evaluation, rl, its evaluation.
test.each([
  [base({ steps: 9 }), [true, true, true, true]],
  [rl({ steps: 9 }), [false, false, true, true]],
  [rl({ train: "countdown-trace-easy" }), [false, false, true, true]],
  [{ evaluations: { sat: { config: "sat-trace-easy", problems: 5 } } }, [false, true, false, true]],
  [
    rl({ train: { "sat-trace-easy": 1 }, microBatchTokens: 64, compile: false }),
    [false, false, false, false],
  ],
  [
    { name: "other", seeds: 5, device: "cpu", conditions: { x: ["base"], y: ["base", "rl"] } },
    [false, false, false, false],
  ],
])("%j changes the ids of just the stages that it affects", async (changes, changed) => {
  const before = await idsOf();
  expect((await idsOf(changes)).map((id, index) => id !== before[index])).toEqual(changed);
});

test("a recipe is built once, and again when it changes; only the stages whose rows changed are new", async () => {
  const out = tempFolder();
  const recipe = join(tempFolder(), "recipe.yaml");
  const text = readFileSync(productPath("datasets/recipes/smoke.yaml"), "utf8").replace(
    /train: \d+/g,
    "train: 30",
  );
  const notices: string[] = [];
  const idsWith = async (recipeText: string) => {
    writeFileSync(recipe, recipeText);
    const { graph } = await prepareStudy({
      study: writeStudy(recipe),
      out,
      onNotice: (line) => notices.push(line),
    });
    return graph.stages.map(({ id }) => id);
  };
  const before = await idsWith(text);
  expect(await idsWith(`# A comment.\n${text}`)).toEqual(before);
  expect(notices).toHaveLength(1);
  const after = await idsWith(text.replaceAll("train: 30, validation: 16", "train: 31, validation: 16"));
  expect(after.map((id, index) => id !== before[index])).toEqual([false, false, true, true]);
  expect(readdirSync(join(out, "data"))).toHaveLength(2);
});

test.each([
  [
    base({ corpus: "sat-trace-easy" }),
    /corpus names "sat-trace-easy", .* no such corpus. Use one of: with-dfs/,
  ],
  [rl({ train: "sat" }), /stages.rl.train names "sat", .* Use one of: countdown-trace-easy, sat-trace-easy/],
  [{ evaluations: { a: { config: "sat-trace-easy", split: "test" } } }, /needs test rows of sat-trace-easy/],
  [
    { evaluations: { a: { config: "sat-trace-easy", level: "hard" } } },
    /level is hard, and .* no such problem/,
  ],
])("refuses %j, which the dataset cannot serve", async (changes, message) => {
  await expect(prepare(changes)).rejects.toThrow(message);
});

test("refuses a data file that changed after it was built", async () => {
  const copy = tempFolder();
  cpSync(data, copy, { recursive: true });
  appendFileSync(join(copy, "sat-trace-easy/train-00000-of-00001.arrow"), "x");
  await expect(prepare({ data: copy })).rejects.toThrow(
    /train-00000-of-00001.arrow is missing or has changed/,
  );
});

test.each([
  ["my notes", /is not a study's results/],
  ['{"format":"crosstrain-study-results","formatVersion":1,"name":"other"}', /belongs to the study "other"/],
  ['{"format":"crosstrain-study-results","formatVersion":99,"name":"tiny"}', /newer crosstrain/],
])("leaves a results.json that holds %s alone", async (text, message) => {
  const out = tempFolder();
  writeFileSync(join(out, "results.json"), text);
  await expect(prepare({}, out)).rejects.toThrow(message);
  expect(readdirSync(out)).toEqual(["results.json"]);
});

test("a finished stage runs again only when a stage still to run needs a model that is gone", async () => {
  const { out, graph } = await prepare();
  const [pretraining, itsEvaluation] = graph.stages;
  const left = (...finished) =>
    pendingJobs(out, 0, graph.stages, new Map(finished.map(({ id }) => [id, {}]))).map(
      ({ stage, after, lostModel }) => [stage.label, after?.stage.label, lostModel],
    );
  expect(left(...graph.stages)).toEqual([]);
  expect(left(pretraining, itsEvaluation).slice(0, 2)).toEqual([
    ["base", undefined, true],
    ["base → rl", "base", false],
  ]);
  mkdirSync(stageFolder(out, 0, pretraining), { recursive: true });
  writeFileSync(join(stageFolder(out, 0, pretraining), "model.safetensors"), "");
  expect(left(pretraining, itsEvaluation)[0]).toEqual(["base → rl", undefined, false]);
});
