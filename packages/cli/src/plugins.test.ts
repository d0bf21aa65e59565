import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { PLUGIN_API } from "@crosstrain/rewards";
import { expect, test } from "vitest";
import * as library from "./library.ts";

const cwd = tempFolder("file");
const run = (...args: string[]) => runCli(args, { cwd });
const manifest = (folder: string) => readFileSync(join(cwd, folder, "manifest.json"), "utf8");
const FLAGS = ["--plugin", "digit-sum.ts", "--plugin", "letter_count.py"];

cpSync(join(ROOT, "examples/typescript-task/digit-sum.ts"), join(cwd, "digit-sum.ts"));
cpSync(join(ROOT, "examples/python-task/letter_count.py"), join(cwd, "letter_count.py"));
writeFileSync(
  join(cwd, "tell.mjs"),
  'import { writeFileSync } from "node:fs"; writeFileSync("ran", ""); export default { id: "tell", score() {} };',
);
writeFileSync(
  join(cwd, "recipe.yaml"),
  `plugins: [digit-sum.ts, letter_count.py, tell.mjs]
configs:
  digits: { task: mine/digit-sum, rows: { train: 20, test: 5 } }
  letters: { task: mine/letter-count, settings: { length: 9 }, rows: { train: 20, test: 5 } }
  both: { mix: { digits: 1, letters: 1 }, rows: { train: 10 } }`,
);

test("plug-ins build the same in workers, and a dataset names them but never loads them", () => {
  for (const workers of ["1", "2"])
    expect(run("build", "recipe.yaml", "--out", workers, "--workers", workers).status).toBe(0);
  expect(manifest("2")).toBe(manifest("1"));
  expect(JSON.parse(manifest("1")).plugins.map(({ name }) => name)).toEqual([
    "digit-sum.ts",
    "letter_count.py",
  ]);

  rmSync(join(cwd, "ran"));
  cpSync(join(cwd, "1/manifest.json"), join(cwd, "beside.json"));
  for (const args of [
    ["verify", "1"],
    ["build", "beside.json", "--out", "again"],
  ]) {
    expect(run(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--plugin "digit-sum.ts"'),
    });
    expect(run(...args, ...FLAGS).status).toBe(0);
  }
  expect(manifest("again")).toBe(manifest("1"));
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("check passes the examples, and fails a scorer that pays for a hedge", () => {
  expect(run("check", "-n", "20", ...FLAGS)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/digit-sum keeps every law.*letter-count keeps every law/s),
  });
  const source = readFileSync(join(cwd, "letter_count.py"), "utf8");
  writeFileSync(
    join(cwd, "loose.py"),
    source.replace(/return \w+\(answer\).*/, 'return str(problem["answer"]) in answer'),
  );
  expect(run("check", "-n", "20", "--plugin", "loose.py")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/a hedge, in one tag +1.00 +100% +FAIL/),
  });
});

test("bundle replaces its own file, and no other", () => {
  for (let times = 0; times < 2; times++) expect(run("bundle", "digit-sum.ts").status).toBe(0);
  expect(run("bundle", "digit-sum.ts", "--out", "tell.mjs")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("tell.mjs exists"),
  });
});

test("whatever a plug-in can import has its types in the library", () => {
  expect(Object.keys(PLUGIN_API).filter((name) => !(name in library))).toEqual([]);
});
