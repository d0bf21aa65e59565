import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkAdaptive, curriculaOf } from "@crosstrain/backends";
import { sampleRows } from "@crosstrain/catalog";
import { complainAt } from "@crosstrain/files";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { prepareStudy } from "./plan/prepare-study.ts";
import { writeStudy } from "./studies.test-support.ts";

const home = tempFolder("file");
const [borrowed] = sampleRows({ task: "omega/gcd", split: "train", seed: 7 });
writeFileSync(join(home, "benchmark.jsonl"), `${JSON.stringify(borrowed)}\n`);
const rows = { train: 4, validation: 2 };
const configs = {
  gcd: { task: "omega/gcd", rows, settings: { operandDigits: [3, 3] } },
  plan: { task: "asynchow/graph", rows, settings: { shuffled: 0 } },
  both: { mix: { gcd: 1, plan: 1 }, rows: { train: 4 } },
  benchmark: { import: "omega/gcd", files: { test: "benchmark.jsonl" } },
};
writeFileSync(join(home, "recipe.yaml"), stringify({ configs }));

const prepare = (adaptive) =>
  prepareStudy({
    out: join(home, "out"),
    study: writeStudy(join(home, "recipe.yaml"), {
      defaults: { grpo: { adaptive } },
      bases: { base: { kind: "model", model: "owner/model" } },
      stages: { alone: { kind: "grpo", train: "plan" }, mixed: { kind: "grpo", train: ["gcd", "plan"] } },
      conditions: { alone: ["base", "alone"], mixed: ["base", "mixed"] },
      evaluations: { plan: { config: "plan" } },
    }),
  });

const stage = (adaptive, ...names) => ({ adaptive, train: names.map((config) => ({ config })) });

test("only a stage that trains an adapting task gets another id", async () => {
  const idsWith = async (adaptive) =>
    (await prepare(adaptive)).graph.stages
      .filter(({ definition }) => definition?.kindName === "grpo")
      .map(({ id }) => id);
  const [alone, mixed] = await idsWith(undefined);
  expect(await idsWith(false)).toEqual([alone, mixed]);
  expect(await idsWith("gcd")).toEqual([alone, expect.not.stringContaining(mixed)]);
  expect(await idsWith(["plan", "gcd"])).toEqual(await idsWith(true));
});

test("a curriculum keeps the settings that its ladder leaves alone, and knows the imported test problems", async () => {
  const { data } = await prepare(undefined);
  const heldOut = [borrowed.extra_info.id];
  expect(await curriculaOf(stage(true, "gcd", "plan"), data)).toEqual([
    { config: "gcd", task: "omega/gcd", settings: {}, heldOut },
    { config: "plan", task: "asynchow/graph", settings: { shuffled: 0 }, heldOut },
  ]);
});

test.each([
  [stage(["gdc"], "gcd"), /adaptive names "gdc", which is no task/],
  [stage(true, "both"), /cannot take both: it mixes several tasks/],
])("what cannot adapt is refused: %j", async (settings, message) => {
  const { data } = await prepare(undefined);
  expect(() => checkAdaptive(settings, data, complainAt("study"))).toThrow(message);
});
