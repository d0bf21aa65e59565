import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const folder = tempFolder("file");
cpSync(join(ROOT, "fixtures/v1"), folder, { recursive: true });
const stages = () => readdirSync(join(folder, "finished/seed-0")).sort();
const [base, evaluation] = stages();
const read = (...path) => readFileSync(join(folder, ...path), "utf8");

function resume(out: string) {
  const { status, stderr } = runCli(["study", "study.yaml", "--out", out, "--threads", "1"], { cwd: folder });
  expect(status, stderr).toBe(0);
}

test("a stored checkpoint resumes, and keeps its earlier metrics", () => {
  const metrics = () => read("stopped/seed-0", base, "metrics.jsonl").trim().split("\n").map(JSON.parse);
  const earlier = metrics();
  resume("stopped");
  expect(metrics()[0]).toEqual(earlier[0]);
  expect(metrics().at(-1).step).toBe(400);
});

test("stored weights still write the same verdicts", () => {
  const reasons = () => read("finished/seed-0", stages()[1], "rollouts.jsonl").match(/"reason": "\w+"/g);
  const stored = reasons();
  rmSync(join(folder, "finished/seed-0", evaluation), { recursive: true });
  resume("finished");
  expect([stored.length, reasons()]).toEqual([4, stored]);
});
