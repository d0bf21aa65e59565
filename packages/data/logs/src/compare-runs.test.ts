import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { compareRuns } from "./index.ts";
import { copyOf } from "./logs.test-support.ts";

const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const HEADER = "condition,seed,evaluation,score";

function tableOf(lines, header = HEADER) {
  const file = join(tempFolder(), "runs.csv");
  writeFileSync(file, [header, ...lines].join("\n"));
  return file;
}

/** Ten seeds of each condition, each a little apart. */
const linesOf = (scores) =>
  Object.entries(scores).flatMap(([condition, byEvaluation]) =>
    Object.entries(byEvaluation).flatMap(([evaluation, score]) =>
      SEEDS.map(
        (seed) => `${condition},${seed},${evaluation},${score + ((seed * condition.length) % 7) / 1000}`,
      ),
    ),
  );
const compare = (lines, options, header) =>
  compareRuns({ sources: [tableOf(lines, header)], control: "base", ...options });
const chosen = ({ recommendation }) => (recommendation.recommended ? recommendation.condition : undefined);
const meansOf = ({ conditions }) =>
  conditions.map(({ scores: [score] }) => (score.accuracy ?? score.value).mean);

test("a gain is recommended, unless a guard falls by more than its tolerance", async () => {
  const lines = linesOf({ base: { sums: 0.4, keep: 0.9 }, mix: { sums: 0.8, keep: 0.8 } });
  expect(chosen(await compare(lines, { targets: ["sums"] }))).toBe("mix");
  expect(chosen(await compare(lines, { guards: [{ evaluation: "keep" }] }))).toBeUndefined();
  expect(chosen(await compare(lines, { guards: [{ evaluation: "keep", tolerance: 0.2 }] }))).toBe("mix");
});

test("lower is better where the option or the name says so", async () => {
  const falling = (name) => linesOf({ base: { [name]: 2.5 }, mix: { [name]: 2 } });
  const unsaid = await compare(falling("text"));
  expect([chosen(unsaid), unsaid.notes]).toEqual([undefined, [expect.stringContaining("--minimize")]]);
  expect(chosen(await compare(falling("text"), { minimize: ["text"] }))).toBe("mix");
  expect(chosen(await compare(falling("val_loss")))).toBe("mix");
});

test("a study's table chooses on validation problems and confirms on test problems", async () => {
  const scores = (validation, held) => ({ sums: validation, "sums (test)": held, aside: 1 - held - 0.1 });
  const results = await compare(
    linesOf({ base: scores(0.2, 0.2), first: scores(0.8, 0.5), mix: scores(0.5, 0.8) }),
  );
  expect(chosen(results)).toBe("first");
  expect(new Set(results.comparisons.map(({ evaluation }) => evaluation))).toEqual(new Set(["sums (test)"]));
});

test("missing runs, empty scores and problems that do not pair are named", async () => {
  const lines = ["base,0,a,1", "base,0,b,0", "base,1,a,1", "base,1,b,1", "mix,0,a,1", "mix,1,a,"];
  const notes = (await compare(lines, {}, "condition,seed,id,score")).notes.join("\n");
  expect(notes).toMatch(/mix has no run of seed 1[^]*problem of score: b[^]*lines: 7 \(mix, seed 1\)/);
});

test("scores are read as people type them", async () => {
  const lines = ['base;1.0;"0,25"', "base ;2;75 %", "mix;1;TRUE", "mix;2;5E-1"];
  expect(meansOf(await compare(lines, {}, "Condition;Seed;Score"))).toEqual([0.5, 0.75]);
});

test.each([
  [["base,0,a,high"], {}, /runs.csv:2: The score "high" is not a number/],
  [['base,0,a,"1,234"'], {}, /decimals or thousands/],
  [["base,first,a,1"], {}, /The seed "first" is not a whole number/],
  [["base,0,a,1", "Base,1,a,1"], {}, /look like one name/],
  [["base,0,sums,1", "mix,0,ｓｕｍｓ.,1"], {}, /look like one name/],
  [["base,0,a,1"], {}, /nothing to compare/],
  [["one,0,a,1", "two,0,a,1"], {}, /No run has the condition "base". Choose from: one, two/],
  [["base,0,a,1", "mix,0,a,1"], { guards: [{ evaluation: "b" }] }, /No run has the evaluation "b"/],
  [["base,0,a,1", "mix,0,a,1"], { guards: [{ evaluation: "a" }] }, /Every evaluation is a guard/],
  [["base,0,10,1", "base,0,20,1"], {}, /more than one step/, "condition,seed,step,score"],
  [["base,1"], {}, /No seed column/, "condition,score"],
  [[], {}, /holds no scores/],
])("refuses %j with its cause", async (lines, options, message, header) => {
  await expect(compare(lines, options, header)).rejects.toThrow(message);
});

test("a pattern names the runs of real logs, and the folders that hold none", async () => {
  const home = tempFolder();
  for (const run of ["base/seed-1", "base/seed-2", "mix/seed-1"]) copyOf("lm-eval", join(home, run));
  for (const empty of ["mix/seed-2", "crashed"]) mkdirSync(join(home, empty));
  const options = { sources: [join(home, "{condition}/seed-{seed}/")], control: "base" };
  await expect(compareRuns(options)).rejects.toThrow(/differ in their unit or direction/);
  const results = await compareRuns({
    ...options,
    targets: ["gcd"],
    guards: [{ evaluation: "gcd_text:bits_per_byte" }],
  });
  expect(meansOf(results)).toEqual([0.75, 0.75]);
  expect(results.comparisons[1].outcome).toMatchObject({ name: "bits_per_byte", minimize: true });
  expect(results.notes.join("\n")).toMatch(
    /mix has no run of seed 2[^]*missing.*crashed[^]*seed-2\/? holds no scores/,
  );

  await expect(compareRuns({ ...options, sources: [join(home, "base")] })).rejects.toThrow("by a pattern");
  await expect(compareRuns({ ...options, sources: [join(home, "{arm}")] })).rejects.toThrow("has {arm}");
  await expect(compareRuns({ ...options, sources: [join(home, "x{seed}")] })).rejects.toThrow("Nothing fits");
});

test("the command prints results and writes the report", () => {
  const cwd = tempFolder();
  const input = [HEADER, ...linesOf({ base: { sums: 0.4, keep: 0.9 }, mix: { sums: 0.8, keep: 0.8 } })].join(
    "\n",
  );
  const flags = ["--control", "base", "--guard", "keep=20%", "--json", "--out", "page.html"];
  expect(chosen(JSON.parse(runCli(["compare", "-", ...flags], { cwd, input }).stdout))).toBe("mix");
  expect(readFileSync(join(cwd, "page.html"), "utf8")).toContain("Is any condition better than base?");
});
