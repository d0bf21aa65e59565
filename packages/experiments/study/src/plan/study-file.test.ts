import { readdirSync } from "node:fs";
import { InputError } from "@crosstrain/core";
import { productPath } from "@crosstrain/files";
import { expect, test } from "vitest";
import { readStudy } from "./study-file.ts";
import { writeStudy } from "../studies.test-support.ts";

const read = (changes: object) => readStudy(writeStudy("smoke", changes));
const rl = (keys: object) => ({ stages: { rl: { kind: "reinforce", ...keys } } });

const SHIPPED = readdirSync(productPath("datasets/studies")).filter((name) => name.endsWith(".yaml"));

test.each(SHIPPED)("%s reads by its bare name", async (file) => {
  const name = file.replace(".yaml", "");
  expect((await readStudy(name)).name).toBe(name);
});

test("the CPU study has the design of the paper's, but for the diverse arm", async () => {
  const design = async (name: string) => {
    const { conditions, comparisons, figures } = await readStudy(name);
    const stages = conditions.map(({ name, stages, paper }) => [name, stages.map(({ name }) => name), paper]);
    const ofPaper = (part: unknown) => !JSON.stringify(part).includes("diverse/");
    return { stages: stages.filter(ofPaper), comparisons: comparisons.filter(ofPaper), figures };
  };
  expect(await design("gpt2-cpu")).toEqual(await design("gpt2"));
});

test("a short file gets a name, one seed, validation problems and a comparison with its first condition", async () => {
  expect(await read({})).toMatchObject({
    name: "tiny",
    seeds: 1,
    dataPath: productPath("datasets/recipes/smoke.yaml"),
    evaluations: [{ selection: { split: "validation" }, decoding: { temperature: 0, samples: 1 } }],
    comparisons: [{ treatment: "after", control: "before", evaluation: "sat" }],
  });
});

test("a stage's own keys win over the defaults, inside nested options too", async () => {
  const { conditions } = await read({
    defaults: { reinforce: { steps: 5, prompts: 2, optimizer: { headRate: 1, matrixRate: 2 } } },
    ...rl({ train: ["b", "a"], steps: 7, optimizer: { headRate: 3 } }),
  });
  expect(conditions[1].stages[1].settings).toMatchObject({
    train: [
      { config: "a", weight: 1 },
      { config: "b", weight: 1 },
    ],
    options: { steps: 7, prompts: 2, optimizer: { headRate: 3, matrixRate: 2 } },
  });
});

test.each([
  [{ version: 2, future: 1 }, /version is 2, .* Upgrade/],
  [{ seed: 3 }, /seed is not a known key/],
  [{ seeds: 0 }, /seeds is 0/],
  [{ name: "../up" }, /name names a folder/],
  [{ data: "nowhere.yaml" }, /data names .*nowhere.yaml, which does not exist/],
  [{ conditions: {} }, /conditions is empty/],
  [{ conditions: { a: ["rl"] } }, /conditions.a\[0\] names "rl", .* Use one of: base\./],
  [
    { conditions: { a: ["base", "constructor"] } },
    /conditions.a\[1\] names "constructor", .* Use one of: rl\./,
  ],
  [{ bases: { base: { kind: "reinforce" } } }, /bases.base.kind is "reinforce". Use one of: pretrain/],
  [{ bases: { base: { kind: "pretrain" } } }, /bases.base.corpus is missing/],
  [rl({}), /stages.rl.train needs a config's name/],
  [rl({ train: [] }), /stages.rl.train is empty/],
  [rl({ train: { a: 0 } }), /stages.rl.train.a is 0/],
  [rl({ train: [{ a: 2 }] }), /stages.rl.train needs a config's name/],
  [rl({ train: "a", steps: Infinity }), /stages.rl.steps is Infinity/],
  [{ defaults: { rl: {} } }, /defaults.rl names "rl"/],
  [{ defaults: { evaluate: { split: "train" } } }, /defaults.evaluate.split is "train"/],
  [{ evaluations: { sat: { config: "a", samples: 4 } } }, /samples is 4, but greedy/],
  [{ comparisons: [{ treatment: "after", control: "after" }] }, /is also the treatment/],
  [{ comparisons: [{ treatment: "after", control: "befor" }] }, /control names "befor"/],
  [{ paper: { after: { sat: 91.3 } } }, /paper.after.sat is 91.3. Give at most 1/],
  [{ paper: { after: { other: 0.9 } } }, /paper.after.other names "other"/],
  [
    { figures: [{ title: "T", bars: [{ group: "G", condition: "x", evaluation: "sat" }] }] },
    /condition names "x"/,
  ],
])("refuses %j, with its line", async (changes, message) => {
  const error = await read(changes).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/tiny\.yaml:\d+: /);
});
