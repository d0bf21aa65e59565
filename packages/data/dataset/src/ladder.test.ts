import { ladderOf, splitOf, SPLITS } from "@crosstrain/core";
import { findTask, TASKS } from "@crosstrain/rewards";
import { expect, test } from "vitest";
import { built, rowsOf } from "./datasets.test-support.ts";
import { manifestEntries, sampleRows, verifyDataset } from "./index.ts";

const sample = (options) => [...sampleRows(options)];
const levelsOf = (rows) => rows.map((row) => row.extra_info.level);
const gcd = (keys) => ({ configs: { gcd: { task: "omega/gcd", rows: { train: 30 }, ...keys } } });

test.each(TASKS.filter(({ ladder }) => ladder).map(({ id }) => id))(
  "every rung of %s gives rows that pass the build's check",
  async (task) => {
    const rungs = ladderOf(findTask(task)).length;
    const recipe = { configs: { all: { task, difficulty: "all", rows: { train: 2 * rungs } } } };
    const { manifest } = await built(recipe, { formats: ["arrow"], workers: 1 });
    expect(manifestEntries(manifest)[0].entry.parts.map(({ level, rows }) => [level, rows])).toEqual(
      Array.from({ length: rungs }, (_, rung) => [`difficulty-${rung}`, 2]),
    );
  },
);

test.each(["omega/gcd", "omega/comp", "asynchow/nl"])("%s runs from below easy to beyond hard", (task) => {
  const work = (options) =>
    sample({ task, count: 60, ...options })
      .flatMap((row) => row.solution)
      .join().length;
  const rungs = ladderOf(findTask(task)).map((_, difficulty) => work({ difficulty }));
  expect(rungs).toEqual(rungs.toSorted((a, b) => a - b));
  expect(rungs[0]).toBeLessThan(work({ level: "easy" }));
  expect(rungs.at(-1)).toBeGreaterThan(2 * work({ level: "hard" }));
});

test("a problem that several rungs and a level draw has one split", () => {
  const splitOfProblem = new Map();
  let shared = 0;
  for (const asked of [{ difficulty: 0 }, { difficulty: 1 }, { level: "easy" }]) {
    for (const split of SPLITS) {
      for (const { extra_info } of sample({ task: "omega/gcd", split, count: 60, ...asked })) {
        if (splitOfProblem.has(extra_info.id)) shared++;
        expect([splitOf(extra_info.id), splitOfProblem.get(extra_info.id) ?? split]).toEqual([split, split]);
        splitOfProblem.set(extra_info.id, split);
      }
    }
  }
  expect(shared).toBeGreaterThan(0);
});

test("a recipe's rung holds the rows that sample gives, with its settings on top", async () => {
  const settings = { answerDigits: [3, 3] };
  const { out } = await built(gcd({ difficulty: 5, settings }), { workers: 1 });
  const rows = await rowsOf(out, "gcd");
  expect(rows).toEqual(sample({ task: "omega/gcd", difficulty: 5, count: 30, settings }));
  expect(
    new Set(rows.map((row) => `${row.extra_info.size} ${row.reward_model.ground_truth.length}`)),
  ).toEqual(new Set(["8 3"]));
});

test("a range of rungs takes turns, in a mix too", async () => {
  const { configs } = gcd({ difficulty: [2, 4] });
  const plans = { task: "asynchow/nl", rows: { train: 6 } };
  const mixed = { mix: { gcd: 1, plans: 1 }, rows: { train: 12 } };
  const { out } = await built({ configs: { ...configs, plans, mixed } }, { workers: 1 });
  const rungs = ["difficulty-2", "difficulty-3", "difficulty-4"];
  expect(levelsOf(await rowsOf(out, "gcd"))).toEqual(Array(10).fill(rungs).flat());
  expect(levelsOf(await rowsOf(out, "mixed")).sort()).toEqual(
    [...rungs, ...rungs, ...Array(6).fill("easy")].sort(),
  );
  expect((await verifyDataset(out)).ok).toBe(true);
});

test.each([
  [{ difficulty: 9 }, "difficulty is 9. The ladder of omega/gcd runs from 0 to 8."],
  [{ difficulty: -1 }, "runs from 0 to 8"],
  [{ difficulty: [3, 1] }, "difficulty is [3,1]."],
  [{ difficulty: 1.5 }, "Give a whole number, [lowest, highest] or all."],
  [{ difficulty: 1, level: "easy" }, "cannot stand beside a level"],
  [{ difficulty: [0, 1], rows: { train: 20_000 } }, "(at difficulty-0) asks for 10000 distinct rows"],
])("%j is refused", async (keys, message) => {
  await expect(built(gcd(keys), { workers: 1 })).rejects.toThrow(message);
});

test("a task without a ladder says so", () => {
  const tasks = [{ ...findTask("omega/gcd"), ladder: undefined }];
  expect(() => sample({ task: "omega/gcd", tasks, difficulty: 0 })).toThrow("omega/gcd has none");
});
