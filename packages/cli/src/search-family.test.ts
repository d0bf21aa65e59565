import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const EXAMPLE = join(ROOT, "examples/search-family/queens.ts");
const page = readFileSync(join(ROOT, "docs/paper.md"), "utf8");
const cwd = tempFolder("file");
cpSync(EXAMPLE, join(cwd, "queens.ts"));

test("the manual's commands run on the example", () => {
  const printed = Array.from(page.matchAll(/^crosstrain (.*queens.*)$/gm), ([, command]) => {
    const { status, stdout, stderr } = runCli(command.split(" "), { cwd });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  });
  expect(printed).toEqual([
    expect.stringContaining("[BACKTRACK]"),
    expect.stringMatching(/queens\/trace keeps every law.*queens\/answer keeps every law/s),
  ]);
});

test("a plug-in's search family makes a corpus that verifies", () => {
  writeFileSync(
    join(cwd, "recipe.yaml"),
    `plugins: [queens.ts]
configs:
  texts:
    corpus:
      - { source: queens/trace, level: hard, rows: { train: 20 } }
      - { source: queens/snippet, rows: { train: 20 } }`,
  );
  expect(runCli(["build", "recipe.yaml", "--out", "data"], { cwd }).stdout).toContain("40 checked rows");
  expect(runCli(["verify", "data", "--plugin", "queens.ts"], { cwd }).status).toBe(0);
});
