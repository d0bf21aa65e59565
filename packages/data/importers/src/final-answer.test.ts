import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTask } from "@crosstrain/rewards";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { finalAnswerOf, readProblems } from "./index.ts";

test.each([
  ["6 + 9 = 15.\n#### 15\n", "15"],
  ["Add.\n#### 72\nThe answer is: 72", "72"],
  ["Add. So the answer is 1.5.", "1.5"],
  ["It is $\\boxed{\\frac{1}{2}}$.", "\\frac{1}{2}"],
  ["#### \\boxed{3}", "3"],
  ["#### Steps\nAdd them.", undefined],
  ["The answer is not known to me.", undefined],
])("the final answer of %j is %j", (solution, answer) => {
  expect(finalAnswerOf(solution)).toBe(answer);
});

/** What a task that takes its labels on trust is handed. */
async function recalled(row, { truthIsProblem, ...options } = {}) {
  const file = join(tempFolder(), "rows.jsonl");
  writeFileSync(file, JSON.stringify(row));
  const task = {
    ...findTask("omega/gcd"),
    id: "mine/sums",
    problemKind: "sums",
    truthIsProblem,
    recall: (...given) => given,
  };
  for await (const { problem } of readProblems(task, file, options)) return problem;
}

test("a worked label stands for its final answer, unless it is data", async () => {
  const row = { question: "6 + 9?", answer: "6 + 9 = 15.\n#### 15" };
  expect(await recalled(row)).toEqual(["6 + 9?", "15"]);
  expect(await recalled(row, { truthIsProblem: true })).toEqual([
    "6 + 9?",
    '{"question":"6 + 9?","answer":"15"}',
  ]);
  const truth = '{"question":"Say <answer>1</answer>"}';
  expect(await recalled({ question: "q", ground_truth: truth })).toEqual(["q", truth]);
});

test("a column that may be part of the question is not dropped", async () => {
  const row = { prompt: "Copy the digit.", input: 6, answer: 6 };
  await expect(recalled(row)).rejects.toThrow("--column question=prompt+input");
  expect(await recalled(row, { columns: { question: "prompt+input" } })).toEqual([
    "Copy the digit.\n\n6",
    "6",
  ]);
});
