import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

test("the walk-through's study runs by itself to a verdict, and its recommended mix is exported", () => {
  const cwd = tempFolder();
  cpSync(join(ROOT, "examples/sweep"), cwd, { recursive: true });
  // Every further condition would take seven more runs.
  const file = join(cwd, "spelling.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace(/^shares: .*/m, "shares: [0.5]\nfiller: false"));
  const page = readFileSync(join(ROOT, "docs/studies.md"), "utf8");
  const commands = [...page.matchAll(/^crosstrain (.*(?:reverse\.py|spelling\.yaml).*?) *(?:#.*)?$/gm)];
  const printed = commands.map(([, command]) => {
    const { status, stdout, stderr } = runCli(command.split(" "), { cwd });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  });
  expect(printed).toEqual([
    expect.stringContaining("Reverse these letters"),
    expect.stringContaining("mine/reverse keeps every law."),
    expect.stringContaining("To run: 6 stages of 1 seed"),
    expect.stringContaining("Recommended: 50% letters"),
  ]);

  const { comparisons } = JSON.parse(readFileSync(join(cwd, "runs/spelling/results.json"), "utf8"));
  expect(comparisons).toMatchObject([{ verdict: "higher" }]);
  const [, command] = /^crosstrain (export mix .*)$/m.exec(printed[3]);
  const { status, stderr } = runCli(command.split(" "), { cwd });
  expect([status, readdirSync(join(cwd, "DIR")).length > 0], stderr).toEqual([0, true]);
});
