import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { choiceOf } from "./choice.ts";
import { readStudy } from "./study-file.ts";

function design(changes = {}) {
  const file = join(tempFolder(), "design.yaml");
  const keys = { model: "owner/model", target: "b", auxiliaries: ["a"], data: "smoke" };
  writeFileSync(file, stringify({ ...keys, ...changes }));
  return readStudy(file);
}

const coursesOf = ({ conditions }) =>
  Object.fromEntries(
    conditions.map(({ name, stages }) => [
      name,
      stages
        .slice(1)
        .map(({ settings }) => `${settings.train.map(({ config }) => config).join("+")} ${settings.steps}`),
    ]),
  );

const stepsOf = ({ conditions }) =>
  conditions.map(({ stages }) => stages.slice(1).reduce((sum, { settings }) => sum + settings.steps, 0));

test("a model, a target and auxiliaries expand into conditions of equal compute", async () => {
  const study = await design({ auxiliaries: ["a", "c"], defaults: { grpo: { steps: 10 } } });
  expect(coursesOf(study)).toEqual({
    base: [],
    "b alone": ["b 10"],
    "a + b": ["a+b 10"],
    "a → b": ["a 5", "b 5"],
    "b → a": ["b 5", "a 5"],
    "c + b": ["b+c 10"],
    "c → b": ["c 5", "b 5"],
    "b → c": ["b 5", "c 5"],
  });
  expect(study.candidates[0]).toEqual({ condition: "a + b", control: "b alone", mix: { a: 0.5, b: 0.5 } });
  expect(study.targets).toEqual([{ validation: "b", test: "b (test)" }]);
  expect([study.seeds, study.settle]).toEqual([1, { maxSeeds: 13 }]);
  expect(study.evaluations[0].decoding).toMatchObject({ temperature: 1, samples: 16 });
  expect(study.conditions[1].stages[1].settings).toMatchObject({ loraRank: 32, samples: 16, kl: 0.001 });
});

test.each([
  [{ defaults: { grpo: { steps: 5 } } }, /:\d+: defaults.grpo.steps is odd/],
  [{ defaults: { grpo: { samples: 1 } } }, /:\d+: defaults.grpo.samples /],
  [{ auxiliaries: ["a", "b"] }, /auxiliaries repeats a task, or holds the target/],
  [{ conditions: {} }, /conditions follows from model, target and auxiliaries/],
  [{ target: undefined }, /target/],
  [{ auxiliaries: undefined, auxilaries: ["a"] }, /auxilaries is not a known key.* auxiliaries, shares/],
])("%j is refused at a key that the user wrote", async (changes, message) => {
  await expect(design(changes)).rejects.toThrow(message);
});

test("the paper's studies match compute, but for the full mix", async () => {
  expect(stepsOf(await readStudy("omega"))).toEqual([0, 150, 150, 150, 150, 150, 150]);
  expect(stepsOf(await readStudy("asynchow"))).toEqual([84, 84, 168, 84, 84, 84, 84]);
});

test.each(["omega", "asynchow"])(
  "the twin of %s trains on the same tasks in the same order",
  async (name) => {
    const withoutSteps = async (study) =>
      JSON.stringify(coursesOf(await readStudy(study))).replaceAll(/ \d+"/g, '"');
    expect(await withoutSteps(`${name}-cpu`)).toBe(await withoutSteps(name));
  },
);

test("the last stage of every condition keeps its best checkpoint on the target, unless the study says otherwise", async () => {
  const checkpoints = async (changes) =>
    (await design(changes)).conditions
      .find(({ name }) => name === "a → b")
      .stages.slice(1)
      .map(({ keys }) => keys.checkpoint && `${keys.checkpoint} ${keys.validate}`);
  expect(await checkpoints({})).toEqual([undefined, "best b"]);
  expect(await checkpoints({ outcome: "loss" })).toEqual([undefined, "best-loss b"]);
  expect(await checkpoints({ checkpoint: "last" })).toEqual([undefined, undefined]);
});

test("several targets share their part of a mix by weight, and a small GPT gets filler at each share", async () => {
  const study = await design({
    model: "small-gpt",
    target: ["b", { name: "c", weight: 3 }],
    shares: 0.2,
    guards: { a: 0.02 },
  });
  expect(study.candidates).toEqual([
    { condition: "20% a", control: "b and c alone", filler: "20% filler", mix: { a: 0.2, b: 0.2, c: 0.6 } },
  ]);
  expect(study.targets[1]).toEqual({ validation: "c", test: "c (test)", weight: 3 });
  expect(study.guards).toEqual([{ evaluation: "a", tolerance: 0.02 }]);
});

test("a stored file with rareCollapses opens", async () => {
  expect((await design({ smallestEffect: 0.05, rareCollapses: true })).settle.effect).toBe(0.05);
});

test("beside a sweep, declared comparisons stay, and one on another task is a guard", async () => {
  const file = join(tempFolder(), "long.yaml");
  const pair = { treatment: "mix", control: "alone" };
  writeFileSync(
    file,
    stringify({
      data: "smoke",
      bases: { base: { kind: "model", model: "o/m" } },
      stages: {
        alone: { kind: "sft", train: "b" },
        mix: {
          kind: "sft",
          train: [
            { a: 1, b: 1 },
            { a: 3, b: 1 },
          ],
        },
      },
      conditions: { alone: ["base", "alone"], mix: ["base", "mix"] },
      evaluations: { val: { config: "b" }, test: { config: "b", split: "test" }, keep: { config: "c" } },
      comparisons: [
        { ...pair, evaluation: "val" },
        { ...pair, evaluation: "keep" },
      ],
    }),
  );
  const study = await readStudy(file);
  expect(study.comparisons.map(({ evaluation }) => evaluation)).toEqual(["val", "val", "keep", "keep"]);
  expect(choiceOf(study)).toMatchObject({
    targets: [{ validation: "val", test: "test" }],
    guards: [{ evaluation: "keep" }],
  });
});
