import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

function run(args, cwd) {
  const env = { ...process.env, FORCE_COLOR: "0" };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test("the example of a user's own task type-checks, and prints what the page says", () => {
  const folder = tempFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/crosstrain"));
  writeFileSync(join(folder, "sum.mts"), blocks("docs/own-tasks.md", "ts")[0]);
  run(
    [
      join(ROOT, "node_modules/typescript/bin/tsc"),
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "sum.mts",
    ],
    folder,
  );
  expect(run(["sum.mjs"], folder)).toBe(blocks("docs/own-tasks.md", "text")[0]);
});

test("the example recipe builds", () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "my.yaml"), blocks("docs/recipes.md", "yaml")[0]);
  expect(runCli(["build", "my.yaml", "--out", "data"], { cwd: folder }).stdout).toContain(
    "1,050 checked rows",
  );
});

test("the walk-through's quick commands run", () => {
  const folder = tempFolder();
  symlinkSync(join(ROOT, "datasets"), join(folder, "datasets"));
  const commands = blocks("docs/walkthrough.md", "sh").flatMap((block) => block.trim().split("\n"));
  const printed = commands.map((line) => run([CLI, ...line.split(" ").slice(2)], folder)).join("");
  expect(printed).toMatch(/countdown\/trace +helps.*\nomega\/gcd +unrelated/);
  expect(existsSync(join(folder, "report.html"))).toBe(true);
});

test("the walk-through and the README show the example's files as they are", () => {
  expect(blocks("docs/walkthrough.md", "python")).toEqual([read("examples/sweep/reverse.py")]);
  for (const page of ["docs/walkthrough.md", "README.md"])
    expect(blocks(page, "yaml")).toEqual([read("examples/sweep/spelling.yaml")]);
});

test("the short study file for a language model becomes eight conditions", () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "my.yaml"), blocks("docs/language-models.md", "yaml")[0]);
  const args = ["export", "verl", "my.yaml", "--out", "export", "--data", "omega", "--json"];
  expect(JSON.parse(run([CLI, ...args], folder)).conditions).toHaveLength(8);
});

test("the gallery of tasks is current", () => {
  expect(() =>
    execFileSync(process.execPath, ["--import", "tsx", "tools/gallery.ts", "--check"], { cwd: ROOT }),
  ).not.toThrow();
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
