/**
 * A sweep to its verdict, beside every arm on as many seeds and to the last step. To time just one of the two sweeps,
 * run this file with its name.
 */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { measuredOf, type StudyResults, sumOf } from "@crosstrain/results";
import { parse, stringify } from "yaml";
import { cpuSecondsOf } from "./measure-command.ts";
import { showFigure } from "./measure.ts";

type Keys = Record<string, unknown> & { defaults?: Record<string, object> };

const read = (file: string): Keys => parse(readFileSync(file, "utf8")) as Keys;

const inflection = read("examples/inflection/study.yaml");

const SWEEPS: Record<string, Keys> = {
  "walk-through": {
    ...read("examples/sweep/spelling.yaml"),
    plugins: [resolve("examples/sweep/reverse.py")],
  },
  inflection: {
    ...inflection,
    // Runs of the default length, which is half the example's, keep this under an hour of CPU time.
    defaults: { ...inflection.defaults, sft: {} },
    auxiliaries: read("examples/inflection/mix.yaml").candidates,
  },
};

const data = resolve(process.env.CROSSTRAIN_SHARED ?? "../shared", "data/inflection");
const flags = [
  "--device",
  "cpu",
  "--jobs",
  "2",
  "--threads",
  "1",
  ...(existsSync(data) ? ["--input", data] : []),
];
const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));

function run(name: string, keys: Keys): { seconds: number; results: StudyResults } {
  const [file, out] = [join(folder, `${name}.yaml`), join(folder, name)];
  writeFileSync(file, stringify(keys));
  const command = ["dist/cli.js", "study", file, ...flags];
  // This installs Python's packages if they are missing, which is no part of a sweep.
  execFileSync(process.execPath, [...command, "--dry-run", "--out", `${out}-trial`], { stdio: "ignore" });
  const seconds = cpuSecondsOf([process.execPath, ...command, "--out", out]);
  const results = JSON.parse(readFileSync(join(out, "results.json"), "utf8")) as StudyResults;
  const { condition, recommended, obstacle } = results.recommendation!;
  const runs = sumOf(results.conditions.slice(1).map(({ scores }) => measuredOf(scores[0]!).bySeed.length));
  showFigure(name, seconds, `CPU-s, ${runs} runs; ${condition}: ${recommended ? "recommended" : obstacle}`);
  return { seconds, results };
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SWEEPS)) {
    const keys = SWEEPS[name]!;
    const ours = run(name, keys);
    const seeds = ours.results.seeds.length;
    const defaults = { ...keys.defaults, sft: { ...keys.defaults?.sft, stopEarly: false } };
    const exhaustive = run(`${name}-exhaustive`, { ...keys, defaults, seeds, budget: { seeds } });
    showFigure("", ours.seconds / exhaustive.seconds, "of the CPU time", "0.333");
  }
} finally {
  rmSync(folder, { recursive: true });
}
