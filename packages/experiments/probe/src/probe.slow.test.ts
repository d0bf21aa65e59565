import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseProbeAdvice } from "@crosstrain/advisor";
import { productPath } from "@crosstrain/files";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const PLUGIN = productPath("examples/typescript-task/digit-sum.ts");
const KINDRED = "{ name: more, task: mine/digit-sum, level: easy }";

test("a probe ranks more of the target above another task, and a second probe trains only what is new", () => {
  const cwd = tempFolder();
  const target = "{ task: mine/digit-sum, level: easy, rows: { train: 10 } }";
  const flags = [
    "--probe",
    "--plugin",
    PLUGIN,
    "--target",
    target,
    "--steps",
    "180",
    "-n",
    "50",
    "--device",
    "cpu",
  ];
  const trained = () =>
    readdirSync(join(cwd, "runs"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith("result.json"))
      .map((path) => readFileSync(join(cwd, "runs", path), "utf8"));

  const first = runCli(["advise", ...flags, "--candidate", "omega/gcd:easy"], { cwd });
  expect(first.status, first.stderr).toBe(0);
  expect(first.stdout).toMatch(
    /omega\/gcd:easy +(cannot tell|hurts).*rank correlation.*crosstrain mix runs/s,
  );
  const before = trained();

  const both = ["--candidate", "omega/gcd:easy", KINDRED, "--json", "--out", "advice.html"];
  const second = runCli(["advise", ...flags, ...both], { cwd });
  expect(second.status, second.stderr).toBe(0);
  const { candidates, confirmWith, searchFolder } = parseProbeAdvice(JSON.parse(second.stdout));
  expect(candidates.map(({ task }) => task)).toEqual(["more", "omega/gcd:easy"]);
  expect(trained()).toEqual(expect.arrayContaining(before));
  // A run is a base, its training, and its accuracy and loss.
  expect([before.length, trained().length]).toEqual([8, 12]);
  expect(readFileSync(join(cwd, "advice.html"), "utf8")).toContain("How far to trust it");

  const plan = runCli(["mix", confirmWith, "--out", searchFolder, "--dry-run", "--device", "cpu"], { cwd });
  expect(plan.status, plan.stderr).toBe(0);
  expect(plan.stdout).toContain("of which 3 are finished");
});
