import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, tempFolder } from "@crosstrain/testing";
import { runTheory } from "@crosstrain/theory";
import { expect, test } from "vitest";

const THEORY = JSON.stringify(runTheory({ steps: 10, rollouts: 10 }));
const STUDY = {
  format: "crosstrain-study-results",
  formatVersion: 1,
  name: "empty",
  confidence: 0.95,
  seeds: [],
  evaluations: [],
  conditions: [],
  comparisons: [],
  stages: [],
};

function folderWith(name, text) {
  const cwd = tempFolder();
  writeFileSync(join(cwd, name), text);
  return cwd;
}

test("writes the page into a study's folder", () => {
  const cwd = folderWith("results.json", JSON.stringify(STUDY));
  expect(runCli(["report", "."], { cwd })).toMatchObject({ status: 0, stdout: "report.html\n" });
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain("<title>empty · crosstrain</title>");
});

test("names the page after a file, here one that PowerShell wrote", () => {
  const cwd = folderWith("y.json", Buffer.from(`\ufeff${THEORY}\r\n`, "utf16le"));
  expect(JSON.parse(runCli(["report", "y.json", "--json"], { cwd }).stdout)).toEqual({ files: ["y.html"] });
});

test.each([
  ["--figures", ["convergence.svg", "regimes.svg"]],
  ["--out", ["convergence.svg", "regimes.svg", "report.html"]],
])("reads standard input, and fills the folder of %s", (flag, files) => {
  const cwd = tempFolder();
  expect(runCli(["report", "-", flag, "site"], { cwd, input: THEORY }).status).toBe(0);
  expect(readdirSync(cwd)).toEqual(["site"]);
  expect(readdirSync(join(cwd, "site")).sort()).toEqual(files);
});

test.each([
  ["y.html", []],
  ["regimes.svg", ["--out", "."]],
])("keeps the user's own %s and writes nothing, but replaces its own", (name, flags) => {
  const cwd = folderWith("y.json", THEORY);
  const report = () => runCli(["report", "y.json", ...flags], { cwd });
  writeFileSync(join(cwd, name), "<svg>mine</svg>");
  expect(report()).toMatchObject({ status: 2, stderr: expect.stringContaining(`${name} exists`) });
  expect(readdirSync(cwd)).toHaveLength(2);
  expect(readFileSync(join(cwd, name), "utf8")).toBe("<svg>mine</svg>");
  rmSync(join(cwd, name));
  if (flags.length > 0) expect([report().status, report().status]).toEqual([0, 0]);
});

test("never writes over its source", () => {
  const cwd = folderWith("y.json", THEORY);
  expect(runCli(["report", "y.json", "--out", "y.json"], { cwd }).status).toBe(2);
  expect(readFileSync(join(cwd, "y.json"), "utf8")).toBe(THEORY);
});

test.each([
  ["gone.json", "", "gone.json: no such file"],
  [".", "", "holds neither results.json nor manifest.json"],
  ["in.json", '{"format":', "in.json: cut short or not JSON"],
  ["in.json", "null", "not something that a report can be made from"],
  ["in.json", JSON.stringify({ ...STUDY, formatVersion: 99 }), "Upgrade crosstrain"],
  ["in.json", JSON.stringify({ ...STUDY, seeds: ["one"] }), 'in.json: seeds[0] is "one"'],
])("refuses bad input with its cause: %#", (source, text, message) => {
  const cwd = folderWith("in.json", text);
  const { status, stderr } = runCli(["report", source, "--out", "page.html"], { cwd });
  expect(stderr).toContain(message);
  expect(status).toBe(2);
  expect(existsSync(join(cwd, "page.html"))).toBe(false);
});
