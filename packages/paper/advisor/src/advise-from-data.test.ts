import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTask } from "@crosstrain/rewards";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { parseAdvice } from "./advice.ts";
import { adviseFromData } from "./advise-from-data.ts";
import { adviseFromEvidence } from "./advise-from-evidence.ts";

const gcd = findTask("omega/gcd");
const forComp = (options) =>
  adviseFromData({ target: "omega/comp", candidates: ["omega/gcd"], count: 20, ...options });
const tryOf = (answer, more) => ({
  data_source: "omega/gcd",
  ground_truth: "7",
  completion: `<answer>${answer}</answer>`,
  ...more,
});

function withRollouts(rows, options = {}) {
  const file = join(tempFolder(), "rollouts.jsonl");
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join("\n"));
  return forComp({ rollouts: [file], ...options });
}

test("ranks the caller's own tasks among ours", async () => {
  const tasks = [{ ...gcd, id: "mine/roots", steps: () => ["root_test_miss", "root_test_hit"] }];
  const { candidates } = await forComp({ tasks, candidates: undefined });
  const helpers = candidates.filter(({ verdict }) => verdict === "meets-criteria").map(({ task }) => task);
  expect(helpers).toEqual(["omega/gcd", "mine/roots"]);
});

test("sets a greedy try aside where there are sampled ones", async () => {
  const greedy = tryOf(7, { id: "p", mode: "greedy" });
  const sampled = tryOf(1, { id: "p", mode: "sampled" });
  expect((await withRollouts([greedy, sampled, sampled])).candidates[0].solvability).toMatchObject({
    passAt1: 0,
    rollouts: 2,
    gradientShare: 0,
  });
  expect((await withRollouts([greedy])).candidates[0].solvability).toMatchObject({ passAt1: 1, rollouts: 1 });
});

test("does not take GCD problems with the same answer for one problem", async () => {
  const { candidates, warnings } = await withRollouts([tryOf(7), tryOf(1)]);
  expect(candidates[0].solvability).toMatchObject({ problems: 2, gradientShare: null });
  expect(warnings).toEqual([expect.stringContaining("2 rollouts without an id")]);
});

test("does not call a task out of reach on rollouts that were cut off", async () => {
  const withCutOff = async (count) => {
    const rows = Array.from({ length: 100 }, (_, id) =>
      tryOf(id < 10 ? 7 : 1, { id, finish_reason: id >= 100 - count ? "length" : "stop" }),
    );
    const saveEvidence = join(tempFolder(), "evidence.jsonl");
    const advice = await withRollouts(rows, { saveEvidence });
    expect(await adviseFromEvidence({ target: "omega/comp", files: [saveEvidence] })).toEqual(advice);
    return advice.candidates[0];
  };
  expect(await withCutOff(60)).toMatchObject({
    verdict: "inconclusive",
    reason: expect.stringContaining("60.0% of its rollouts were cut off"),
    solvability: { passAt1: 0.1, cutOff: { share: 0.6 } },
  });
  // Too few to explain the low pass rate.
  expect((await withCutOff(5)).verdict).toBe("out-of-reach");
});

test("counts a null completion as a failure, and one id with two truths as two problems", async () => {
  const rows = [
    tryOf(7, { id: 0 }),
    tryOf(7, { id: 0, completion: null }),
    tryOf(7, { id: 0, ground_truth: "8" }),
  ];
  const { candidates, warnings } = await withRollouts(rows);
  expect(candidates[0].solvability).toMatchObject({ problems: 2, rollouts: 3, passAt1: 0.25 });
  expect(warnings).toEqual([expect.stringContaining("1 id came with more than one ground truth")]);
});

test.each(["omega/gcd", "omega/comp"])(
  "says that %s has no labels, and still measures solvability",
  async (id) => {
    const tasks = [{ ...findTask(id), steps: undefined }];
    const saveEvidence = join(tempFolder(), "evidence.jsonl");
    const advice = await forComp({ tasks, saveEvidence });
    expect(advice.candidates).toMatchObject([
      { verdict: "inconclusive", unlabelled: true, reason: expect.stringContaining("no step labels") },
    ]);
    expect(advice.warnings).toEqual([expect.stringContaining(`no step labels for "${id}"`)]);
    expect(await adviseFromEvidence({ target: "omega/comp", files: [saveEvidence] })).toEqual(advice);
    const failures = Array.from({ length: 30 }, (_, each) => tryOf(1, { id: each }));
    expect((await withRollouts(failures, { tasks })).candidates[0].verdict).toBe("out-of-reach");
  },
);

test("reads unmarked answers only when asked", async () => {
  const rows = [tryOf(7, { completion: "The answer is 7." })];
  expect((await withRollouts(rows)).candidates[0].solvability.passAt1).toBe(0);
  expect((await withRollouts(rows, { lenient: true })).candidates[0].solvability.passAt1).toBe(1);
});

test("names each bad rollout by its line", async () => {
  const rows = [tryOf(7), tryOf(7, { ground_truth: "seven" }), tryOf(7, { completion: undefined })];
  await expect(withRollouts(rows)).rejects.toThrow(/2 bad lines:\n.*line 2: .*\n.*line 3: "completion"/);
  await expect(withRollouts([])).rejects.toThrow(/rollouts.jsonl: no rollouts/);
});

test.each([
  [{ target: "sat/trce" }, 'Unknown task "sat/trce". Use one of: countdown/trace'],
  [{ target: "omega/comp:medium" }, "unknown level. Use one of: easy, hard"],
  [{ target: "sat/snippet" }, "must be problems with full solutions"],
  [{ count: 0 }, "whole number of 1 or more"],
  [{ tasks: [{ ...gcd, generate: () => undefined }] }, "gave no problem in 100000 tries"],
])("refuses %j", async (options, message) => {
  await expect(forComp(options)).rejects.toThrow(message);
});

test("files are judged by the base model's rollouts, and without any there is nothing to judge", async () => {
  const [target, easy, hard, rollouts] = ["mine", "easy", "hard", "rollouts"].map((name) =>
    join(tempFolder(), `${name}.jsonl`),
  );
  for (const file of [target, easy, hard])
    writeFileSync(file, '{"question": "3 + 4?", "answer": "3 + 4 = 7\\n#### 7"}\n');
  const tries = (data_source, completion) =>
    Array.from({ length: 30 }, (_, id) =>
      JSON.stringify({ data_source, id: `${id}`, ground_truth: "7", completion }),
    );
  writeFileSync(rollouts, [...tries("easy", "#### 7"), ...tries("hard", "#### 8")].join("\n"));
  const options = { target, candidates: [easy, hard] };
  await expect(adviseFromData(options)).rejects.toThrow("Files have no step labels");
  const { candidates } = await adviseFromData({ ...options, rollouts: [rollouts] });
  expect(candidates.map(({ task, verdict, solvability }) => [task, verdict, solvability.passAt1])).toEqual([
    [easy, "inconclusive", 1],
    [hard, "out-of-reach", 0],
  ]);
  writeFileSync(rollouts, tries("answer/number", "7").join("\n"));
  await expect(adviseFromData({ ...options, rollouts: [rollouts] })).rejects.toThrow("could belong to any");
});

test("stored advice that says `helps` opens as `meets-criteria`", async () => {
  const advice = await forComp();
  expect(advice.candidates[0].verdict).toBe("meets-criteria");
  const stored = { ...advice, formatVersion: 1, candidates: [{ ...advice.candidates[0], verdict: "helps" }] };
  expect(parseAdvice(stored)).toEqual(advice);
});
