import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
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
  expect(study.comparisons[0]).toMatchObject({ treatment: "a + b", control: "b alone", evaluation: "b" });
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
