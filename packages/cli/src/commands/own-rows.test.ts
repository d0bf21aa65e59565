import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const cwd = tempFolder("file");
const PLUGINS = ["typescript-task/digit-sum.ts", "python-task/letter_count.py"].flatMap((file) => [
  "--plugin",
  join(ROOT, "examples", file),
]);
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const parsed = ({ stdout }) => stdout.trim().split("\n").map(JSON.parse);
const LETTERS = { question: "How many times does a stand in aab?", answer: 2, word: "aab" };
/** As the library's `create_dataset` gives it. */
const GYM = { question: "Find the GCD of 12, 18.", answer: "6", metadata: { numbers: [12, 18], result: 6 } };

test("a generator's own entries are imported whole, and another task's rows are left out", () => {
  const input = lines(LETTERS, { data_source: "reasoning-gym/gcd", prompt: "Find it.", ground_truth: "6" });
  const result = runCli(["import", "mine/letter-count", "-", "--json", ...PLUGINS], { input });
  expect(parsed(result).map((row) => JSON.parse(row.reward_model.ground_truth))).toEqual([LETTERS]);
  expect(result.stderr).toContain("skipped 1 other_task");

  const [row] = parsed(runCli(["import", "reasoning-gym/gcd", "-", "--json"], { input: lines(GYM) }));
  expect([JSON.parse(row.reward_model.ground_truth), row.solution]).toEqual([GYM, "<answer>6</answer>"]);
});

test("the advisor scores rollouts of each kind of plug-in, and says that they have no labels", () => {
  const rollouts = lines(
    { data_source: "mine/digit-sum", ground_truth: 7, completion: "\\boxed{7}" },
    { data_source: "mine/letter-count", ...LETTERS, completion: "First", finish_reason: "length" },
    { ...GYM, completions: ["<answer>6</answer>", "<answer>5</answer>"] },
  );
  writeFileSync(join(cwd, "rollouts.jsonl"), rollouts);
  const candidates = ["mine/digit-sum", "mine/letter-count", "reasoning-gym/gcd"];
  const args = ["--target", "omega/gcd", "-n", "5", "--rollouts", "rollouts.jsonl", "--task", candidates[2]];
  const { stdout } = runCli(["advise", ...args, "--candidate", ...candidates, ...PLUGINS], { cwd });
  expect(stdout).toMatch(/mine\/digit-sum +inconclusive +no labels +no labels +100.0%/);
  expect(stdout).toMatch(/mine\/letter-count +inconclusive +no labels +no labels +0.0% .* 100.0% cut off/);
  expect(stdout).toMatch(/reasoning-gym\/gcd +inconclusive +no labels +no labels +50.0%/);
});
