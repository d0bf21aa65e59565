import { readFileSync } from "node:fs";
import { accept, extractAnswer, InputError, reject, type Scorer } from "@crosstrain/core";
import { sharedPath } from "@crosstrain/testing";
import { describe, expect, it } from "vitest";
import { MAX_COMPLETION_LENGTH, score, scoreBatch } from "./score.ts";

const casesFile = sharedPath("cases/rewards.jsonl");
const cases = (casesFile ? readFileSync(casesFile, "utf8").trim().split("\n") : []).map((line) =>
  JSON.parse(line),
);

it.skipIf(!casesFile)("scores every shared case as expected", () => {
  const label = (row: (typeof cases)[number], value: number) => `${row.data_source}, ${row.why}: ${value}`;
  const verdicts = scoreBatch(cases);
  expect(verdicts.map((verdict, i) => label(cases[i], verdict.score))).toEqual(
    cases.map((row) => label(row, row.expected)),
  );
});

describe("a caller's fault", () => {
  it.each<[unknown[], RegExp]>([
    [["omega/lcm", "83", ""], /Unknown task "omega\/lcm".*omega\/gcd/],
    [[undefined, "83", ""], /data source must be a string/],
    [["omega/gcd", 83, ""], /ground truth must be a string, not 83/],
    [["omega/gcd", "83", null], /completion must be a string, not null/],
    [["omega/gcd", "83", [{ content: "" }]], /not an array/],
    [["omega/gcd", "83", "", null], /options must be an object/],
    [["omega/gcd", "83", "", { termination_bonus: 0 }], /Unknown option "termination_bonus"/],
    [["omega/gcd", "83", "", { terminationBonus: Number.NaN }], /number of 0 or more/],
    [["omega/gcd", "83", "", { lenient: "false" }], /true or false/],
    [["omega/gcd", "83", "", { tasks: [{ id: "x" }] }], /score function/],
    [["omega/gcd", "x", " ".repeat(MAX_COMPLETION_LENGTH + 1)], /Bad ground truth/],
  ])("%# throws an InputError that matches its cause", (call, message) => {
    const run = () => score(...(call as Parameters<typeof score>));
    expect(run).toThrow(InputError);
    expect(run).toThrow(message);
  });

  it("is placed in its batch", () => {
    const row = { data_source: "omega/gcd", ground_truth: "83", completion: "" };
    expect(() => scoreBatch([row, { ...row, ground_truth: "" }])).toThrow(/^Rollout 1: Bad ground truth/);
    expect(() => scoreBatch(row as never)).toThrow(InputError);
  });
});

it("reads up to the limit on length, and no further", () => {
  const longest = "\\boxed{83}".padEnd(MAX_COMPLETION_LENGTH);
  expect(score("omega/gcd", "83", longest).reason).toBe("correct");
  expect(score("omega/gcd", "83", `${longest} `).reason).toBe("completion_too_long");
});

describe("a task of the caller's own", () => {
  const capital: Scorer = {
    id: "quiz/capital",
    score(groundTruth, completion, options) {
      const answer = extractAnswer(completion, options);
      if ("reason" in answer) return answer;
      return answer.text === groundTruth ? accept(answer.end) : reject("wrong_answer", answer.start);
    },
  };

  it("is scored beside ours, and only where it is passed", () => {
    const rows = [
      { data_source: "quiz/capital", ground_truth: "Lima", completion: "<answer>**Lima**</answer>" },
      { data_source: "omega/gcd", ground_truth: "83", completion: "\\boxed{8}" },
    ];
    expect(scoreBatch(rows, { tasks: [capital] }).map(({ acc }) => acc)).toEqual([1, 0]);
    expect(() => scoreBatch(rows)).toThrow(/Unknown task/);
  });

  it("is held to the shape of a verdict", () => {
    const run = (verdict: unknown) =>
      score("x", "", "", { tasks: [{ id: "x", score: () => verdict as never }] });
    expect(run({ ...accept(0), extra: 1 })).toEqual(accept(0));
    for (const bad of [1, undefined, { ...accept(0), score: Number.NaN }])
      expect(() => run(bad)).toThrow(InputError);
  });
});
