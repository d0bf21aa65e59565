import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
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
  writeFileSync(join(folder, "sum.mts"), blocks("docs/rewards.md", "ts")[0]);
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
  expect(run(["sum.mjs"], folder)).toBe(blocks("docs/rewards.md", "text")[0]);
});

test("the example recipe builds", () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "my.yaml"), blocks("docs/recipes.md", "yaml")[0]);
  expect(runCli(["build", "my.yaml", "--out", "data"], { cwd: folder }).stdout).toContain(
    "1,050 checked rows",
  );
});

test("the manual's commands for advice and reports run", () => {
  const folder = tempFolder();
  symlinkSync(join(ROOT, "datasets"), join(folder, "datasets"));
  const printed = [
    ["docs/paper.md", "advise"],
    ["docs/verdicts.md", "report"],
  ].map(([page, command]) => {
    const [, line] = new RegExp(`^crosstrain (${command} .*)$`, "m").exec(read(page));
    return run([CLI, ...line.split(" ")], folder);
  });
  expect(printed[0]).toMatch(/countdown\/trace +meets-criteria.*\nomega\/gcd +unrelated/);
  expect(existsSync(join(folder, "report.html"))).toBe(true);
});

test.each([
  ["README.md", "yaml", "examples/inflection/study.yaml"],
  ["docs/studies.md", "yaml", "examples/sweep/spelling.yaml"],
  ["docs/rewards.md", "python", "examples/python-task/letter_count.py"],
])("%s shows its example as it is", (page, language, file) => {
  expect(blocks(page, language)).toContain(read(file));
});

test("the short study file for a language model becomes eight conditions", () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "my.yaml"), blocks("docs/models.md", "yaml")[0]);
  const args = ["export", "verl", "my.yaml", "--out", "export", "--data", "omega", "--json"];
  expect(JSON.parse(run([CLI, ...args], folder)).conditions).toHaveLength(8);
});

test.each(["gallery", "reference"])("the %s is current", (tool) => {
  run(["--import", "tsx", `tools/${tool}.ts`, "--check"], ROOT);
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
