import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { writeStudy } from "../studies.test-support.ts";
import { readStudy } from "./study-file.ts";

function design(changes = {}) {
  const file = join(tempFolder(), "design.yaml");
  writeFileSync(
    file,
    stringify({ model: "owner/model", target: "b", auxiliaries: ["a"], data: "smoke", ...changes }),
  );
  return readStudy(file);
}

const lastSettings = ({ conditions }, read) =>
  Object.fromEntries(conditions.slice(1).map(({ name, stages }) => [name, read(stages.at(-1).settings)]));

const BOTH_SPLITS = { evaluations: { sat: { config: "sat" }, final: { config: "sat", split: "test" } } };

test("shares become mixes of equal steps, to choose among on validation and confirm on test", async () => {
  const study = await design({ shares: [0.1, 0.75], defaults: { grpo: { steps: 7 } } });
  expect(lastSettings(study, ({ steps, train }) => [steps, ...train.map(({ weight }) => weight)])).toEqual({
    "b alone": [7, 1],
    "10% a": [7, 0.1, 0.9],
    "75% a": [7, 0.75, 0.25],
  });
  expect(study.evaluations.map(({ name, selection }) => [name, selection.split])).toEqual([
    ["b", "validation"],
    ["b (test)", "test"],
  ]);
  expect(study.comparisons).toEqual([]);
  expect(study.sweeps).toMatchObject([
    {
      key: "share",
      control: "b alone",
      validation: "b",
      test: "b (test)",
      points: [{ value: 0.1 }, { condition: "75% a" }],
    },
  ]);
});

test("a list in one stage multiplies just the conditions that hold it, against the same control", async () => {
  const stages = { rl: { kind: "reinforce", train: ["sat", "other"], optimizer: { headRate: [1, 2] } } };
  const study = await readStudy(writeStudy("smoke", { stages, ...BOTH_SPLITS }));
  expect(lastSettings(study, ({ options }) => options.optimizer.headRate)).toEqual({
    "after (optimizer.headRate 1)": 1,
    "after (optimizer.headRate 2)": 2,
  });
  expect(study.sweeps).toMatchObject([
    { control: "before", test: "final", points: [{ value: 1 }, { value: 2 }] },
  ]);
  expect(study.comparisons).toEqual([]);
});

test("without test problems to confirm on, each value is a plain comparison", async () => {
  const stages = { rl: { kind: "reinforce", train: [{ a: 1, b: 3 }, { a: 1 }] } };
  const { sweeps, comparisons } = await readStudy(writeStudy("smoke", { stages }));
  expect(sweeps).toEqual([]);
  expect(comparisons.map(({ treatment }) => treatment)).toEqual([
    'after (train {"a":1,"b":3})',
    'after (train {"a":1})',
  ]);
});

test("a list in the defaults changes treatment and control together, and keeps rollouts equal", async () => {
  const study = await design({ shares: 0.5, defaults: { grpo: { steps: 8, prompts: [4, 16] } } });
  expect(lastSettings(study, ({ steps, prompts }) => [steps, prompts])).toEqual({
    "b alone (prompts 4)": [8, 4],
    "b alone (prompts 16)": [2, 16],
    "50% a (prompts 4)": [8, 4],
    "50% a (prompts 16)": [2, 16],
  });
  expect(study.sweeps.map(({ control, points }) => [control, points[0].condition])).toEqual([
    ["b alone (prompts 4)", "50% a (prompts 4)"],
    ["b alone (prompts 16)", "50% a (prompts 16)"],
    ["b alone (prompts 4)", "b alone (prompts 16)"],
  ]);
});

test("a curriculum halves each of the steps that are tried, and models can be listed too", async () => {
  const study = await design({ model: ["o/m", "o/n"], defaults: { grpo: { steps: [4, 8] } } });
  expect(study.conditions.find(({ name }) => name === "a → b (steps 8, model o/n)").stages).toMatchObject([
    { settings: { model: "o/n" } },
    { settings: { steps: 4 } },
    { settings: { steps: 4 } },
  ]);
});

test("tasks of the catalog need no data, and only the splits in use are generated", async () => {
  const target = { task: "omega/gcd", level: "hard", rows: { train: 50 } };
  const study = await design({ data: undefined, target, auxiliaries: ["omega/comp"], shares: [0.5] });
  expect(study.dataPath).toBeUndefined();
  expect(study.generated.map(({ task, level, rows }) => [task, level, rows])).toEqual([
    ["omega/gcd", "hard", { train: 50, validation: 200, test: 200 }],
    ["omega/comp", undefined, { train: 2000 }],
  ]);
});

test.each([
  [{ shares: [25] }, /shares\[0\] is 25. Give less than 1/],
  [{ shares: [0.5, 0.5] }, /shares repeats a share/],
  [{ defaults: { grpo: { kl: [] } } }, /defaults.grpo.kl is empty/],
  [{ defaults: { grpo: { kl: [1, 1] } } }, /defaults.grpo.kl repeats a value/],
  [{ defaults: { grpo: { kl: [1, "much"] } } }, /defaults.grpo.kl is "much"/],
  [{ defaults: { grpo: { kl: [...Array(65).keys()] } } }, /65 combinations/],
  [{ defaults: { grpo: { prompts: [4, 8] } } }, /prompts is a list, so give steps/],
  [{ defaults: { grpo: { steps: 10, prompts: [4, 12] } } }, /has 12, at which equal compute takes 3.3 steps/],
  [{ target: { task: "omega/gcd", row: 3 } }, /target.row is not a known key/],
  [{ smallestEffect: 5 }, /smallestEffect is not a fraction/],
  [{ seeds: 3, budget: { seeds: 2 } }, /budget.seeds is 2, and seeds is 3/],
  [{ outcome: "pass@32" }, /outcome is pass@32, and b takes 16 sample/],
  [{ outcome: "best" }, /outcome is no outcome/],
])("%j is refused at a key that the user wrote", async (changes, message) => {
  const error = await design(changes).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/design\.yaml:\d+: /);
});

test("a name is the same in either of Unicode's spellings", async () => {
  const [composed, decomposed] = ["\u00e9tude", "e\u0301tude"];
  const study = await readStudy(
    writeStudy("smoke", {
      name: decomposed,
      conditions: { before: ["base"], [decomposed]: ["base", "rl"] },
      comparisons: [{ treatment: composed, control: "before" }],
    }),
  );
  expect([study.name, study.conditions[1].name]).toEqual([composed, composed]);
});
