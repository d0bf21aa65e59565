import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

test("the walk-through's study runs by itself to a verdict, and its recommended mix builds", () => {
  const cwd = tempFolder();
  cpSync(join(ROOT, "examples/sweep"), cwd, { recursive: true });
  const page = readFileSync(join(ROOT, "docs/walkthrough.md"), "utf8");
  const commands = [...page.matchAll(/^npx crosstrain (.*(?:reverse\.py|spelling\.yaml).*)$/gm)];
  const printed = commands.map(([, command]) => {
    const { status, stdout, stderr } = runCli(command.split(" "), { cwd });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  });
  expect(printed).toEqual([
    expect.stringContaining("Reverse these letters"),
    expect.stringContaining("mine/reverse keeps every law."),
    expect.stringContaining("To run: 30 stages"),
    expect.stringContaining("Recommended: set the share of letters"),
  ]);

  const { comparisons } = JSON.parse(readFileSync(join(cwd, "runs/spelling/results.json"), "utf8"));
  expect(comparisons).toMatchObject([{ verdict: "higher" }]);
  writeFileSync(join(cwd, "mix.yaml"), /^plugins:.*?recommended-mix.*?$/ms.exec(printed[3])[0]);
  const built = runCli(["build", "mix.yaml", "--out", "data"], { cwd });
  expect(built.stdout, built.stderr).toContain("checked rows");
});
