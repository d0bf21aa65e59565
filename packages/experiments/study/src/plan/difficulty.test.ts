import { buildDataset } from "@crosstrain/dataset";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { describeProblemSet } from "../data/problem-set.ts";
import { writeStudy } from "../studies.test-support.ts";
import { prepareStudy } from "./prepare-study.ts";

const data = tempFolder("file");
await buildDataset({
  recipe: { configs: { gcd: { task: "omega/gcd", rows: { train: 5 } } } },
  out: data,
  workers: 1,
});

function prepare(evaluations: object, comparisons?: object[]) {
  const study = writeStudy(data, {
    tasks: {
      plans: { task: "asynchow/nl", difficulty: [0, 2], rows: { train: 3, validation: 12, test: 3 } },
    },
    bases: { base: { kind: "endpoint", url: "http://127.0.0.1:9/v1", model: "never-asked" } },
    stages: {},
    conditions: { one: ["base"], other: ["base"] },
    evaluations,
    comparisons,
  });
  return prepareStudy({ study, out: tempFolder() });
}

test("an evaluation takes one rung, each of a range, or all of them pooled", async () => {
  const { sets } = await prepare(
    {
      top: { config: "plans", difficulty: 2, problems: 3 },
      each: { config: "plans", difficulty: [0, 1] },
      pooled: { config: "plans" },
    },
    [{ treatment: "one", control: "other", evaluation: "each at 1" }],
  );
  expect([...sets.values()].map(describeProblemSet)).toMatchObject([
    { name: "top", level: "difficulty-2", problems: 3 },
    { name: "each at 0", level: "difficulty-0", problems: 4 },
    { name: "each at 1", level: "difficulty-1", problems: 4 },
    { name: "pooled", level: undefined, problems: 12 },
  ]);
});

test.each([
  [{ difficulty: 3 }, "difficulty is 3, and the validation split of plans has no such problem"],
  [{ difficulty: [2, 1] }, "is no difficulty"],
  [{ difficulty: 1, level: "easy" }, "cannot stand beside a level"],
])("%j is refused", async (keys, message) => {
  await expect(prepare({ plans: { config: "plans", ...keys } })).rejects.toThrow(message);
});
