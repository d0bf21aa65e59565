import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readStudy } from "./plan/study-file.ts";

function design(changes = {}) {
  const file = join(tempFolder(), "design.yaml");
  writeFileSync(
    file,
    stringify({ model: "small-gpt", target: "omega/comp", auxiliaries: ["omega/gcd"], ...changes }),
  );
  return readStudy(file);
}

const stepsOf = ({ conditions }) =>
  conditions.map(({ stages }) => stages.map(({ settings }) => settings.options.steps));

test("by default every condition learns solutions from one untrained model, for the same steps", async () => {
  const study = await design({ filler: false });
  expect(stepsOf(study)).toEqual([[0], [0, 500], [0, 500], [0, 250, 250], [0, 250, 250]]);
  expect(study.conditions[0].stages[0].settings.wording).toEqual(["omega/comp", "omega/gcd"]);
  expect(study.evaluations[0].decoding).toMatchObject({ temperature: 0, samples: 1 });
});

test("for RL the base first learns every task, unless the study says what it learns", async () => {
  const study = await design({ method: "reinforce", shares: [0.5] });
  expect(stepsOf(study)).toEqual([[500], [500, 200], [500, 200]]);
  expect(study.conditions[0].stages[0].settings.train).toHaveLength(2);

  const defaults = { "small-gpt": { train: "omega/gcd" } };
  const [base] = (await design({ method: "reinforce", defaults })).conditions[0].stages;
  expect(base.settings).toMatchObject({
    train: [{ config: "omega/gcd" }],
    wording: ["omega/comp", "omega/gcd"],
  });
});

test.each([
  [{ defaults: { sft: { steps: 0 } }, shares: [0.5] }, /:\d+: defaults.sft.steps /],
  [{ defaults: { sft: { model: { width: 32 } } } }, /defaults.sft.model belongs to the base/],
  [{ method: "grpo" }, /method follows a small-gpt base with a grpo stage/],
])("%j is refused at a key that the user wrote", async (changes, message) => {
  await expect(design(changes)).rejects.toThrow(message);
});
