import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";
import { prepareStudy } from "@crosstrain/study";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { writeStudyFile } from "./probe-study.ts";
import { probedTasks } from "./probed-task.ts";

test("a task is named by its id, with a level or difficulty, or by a study's keys", () => {
  expect(
    probedTasks("omega/gcd", [
      "omega/gcd:easy",
      "omega/gcd:2",
      "{ name: few, task: omega/gcd, rows: { train: 9 } }",
    ]),
  ).toEqual([
    { label: "omega/gcd", name: "omega/gcd", keys: { task: "omega/gcd" } },
    { label: "omega/gcd:easy", name: "omega/gcd-easy", keys: { task: "omega/gcd", level: "easy" } },
    { label: "omega/gcd:2", name: "omega/gcd-2", keys: { task: "omega/gcd", difficulty: 2 } },
    { label: "few", name: "few", keys: { task: "omega/gcd", rows: { train: 9 } } },
  ]);
});

test("a file keeps its place, though the probe's study lies elsewhere", () => {
  const file = join(process.cwd(), "data/mine.jsonl");
  expect(probedTasks("data/mine.jsonl", ["omega/gcd"])[0]).toEqual({
    label: "data/mine.jsonl",
    name: "mine",
    keys: { file },
  });
});

test.each([
  [["--probe"], /Name them with --candidate/],
  [["--probe", "--candidate", "omega/comp"], /named twice/],
  [["--probe", "--candidate", "omega/gcd:medium"], /unknown level/],
  [["--probe", "--candidate", "{ task: "], /not valid YAML/],
  [["--probe", "--candidate", "{ task: omega/gcd, row: 5 }"], /row/],
  [["--probe", "--candidate", "omega/gdc"], /^crosstrain: Unknown task "omega\/gdc"/],
  [["--probe", "--candidate", "omega/gcd:99"], /^crosstrain: omega\/gcd:99: difficulty is 99/m],
  [["--probe", "--candidate", "sat/snippet"], /corpus text/],
  [["--probe", "--candidate", "omega/gcd", "--model", "./absent"], /\.\/absent does not exist/],
  [["--probe", "--candidate", "omega/gcd", "--out", "advice.txt"], /^crosstrain: advice.txt.*\.html/],
  [["--probe", "--candidate", "omega/gcd", "--max-new-tokens", "9"], /is for --model/],
  [["--probe", "--candidate", "omega/gcd", "--trained-on", "sat/snippet"], /--trained-on/],
  [["--model", "gpt2"], /Add --probe/],
])("%j is refused before any training", (flags, message) => {
  const { status, stderr } = runCli(["advise", "--target", "omega/comp", ...flags], { cwd: tempFolder() });
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test("the confirming study finds its plug-ins, and never replaces an edited file", async () => {
  const home = join(tempFolder(), "deep");
  const [target, candidate] = probedTasks("mine/digit-sum:easy", ["omega/gcd:easy"]);
  const plugins = [productPath("examples/typescript-task/digit-sum.ts")];
  const write = () =>
    writeStudyFile({ target, candidates: [candidate], steps: 10, problems: 5 }, home, { plugins });
  const file = await write();
  const { study } = await prepareStudy({ study: file, out: join(home, "out") });
  expect(study.conditions.map(({ name }) => name)).toContain("omega/gcd-easy + mine/digit-sum-easy");

  expect(await write()).toBe(file);
  appendFileSync(file, "seeds: 7\n");
  expect(await write()).toBe(file.replace(".yaml", "-copy-2.yaml"));
  expect(readFileSync(file, "utf8")).toContain("seeds: 7");
});
