/** A build at ten times the size, and each streaming command on a gigabyte with a capped heap. */
import {
  appendFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { measureCommand } from "./measure-command.ts";
import { showFigure } from "./measure.ts";

const GIGABYTE = 1e9;
const CAPPED = { heapMegabytes: 256 };
const RECIPE = {
  formats: ["arrow", "parquet", "jsonl"],
  configs: {
    corpus: { corpus: [{ source: "countdown/trace", level: "hard", rows: { train: 20_000 } }] },
    sat: { task: "sat/trace", level: "hard", rows: { train: 8000 } },
    gcd: { task: "omega/gcd", level: "hard", rows: { train: 2000 } },
  },
};

function bytesIn(folder: string): number {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0);
}

function writeGigabyte(file: string, rows: object[]): void {
  const block = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  for (let bytes = 0; bytes < GIGABYTE; bytes += block.length) appendFileSync(file, block);
}

const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
const [recipe, small, large, rollouts, problems] = ["r.yaml", "small", "large", "r.jsonl", "p.jsonl"].map(
  (name) => join(folder, name),
) as [string, string, string, string, string];
try {
  writeFileSync(recipe, JSON.stringify(RECIPE));
  const once = measureCommand("build", ["build", recipe, "--out", small]);
  const tenfold = measureCommand("build --scale 10", ["build", recipe, "--out", large, "--scale", "10"]);
  showFigure("time at --scale 10", tenfold.seconds / once.seconds, "times", "12 or less");
  showFigure("memory at --scale 10", tenfold.megabytes / once.megabytes, "times", "2 or less");
  showFigure("that dataset", bytesIn(large) / 1e6, "MB");
  measureCommand("verify", ["verify", large], CAPPED);
  measureCommand(
    "publish --dry-run",
    ["publish", large, "me/data", "--dry-run", "--out", join(folder, "up")],
    CAPPED,
  );

  const lines = readFileSync(join(small, "sat/train-00000-of-00001.jsonl"), "utf8").trim().split("\n");
  const rows = lines.map((line) => JSON.parse(line) as ProblemRow);
  writeGigabyte(
    rollouts,
    rows.map(({ data_source, reward_model, solution }) => ({
      data_source,
      ground_truth: reward_model.ground_truth,
      completion: solution,
    })),
  );
  measureCommand("score, 1 GB", ["score", rollouts], CAPPED);
  // Without the long column, a gigabyte would be forty million problems to solve.
  writeGigabyte(
    problems,
    rows.map(({ solution }, index) => ({
      nums: [index + 1, 2, 3],
      target: index + 6,
      notes: solution.repeat(4),
    })),
  );
  measureCommand("import, 1 GB", ["import", "countdown/answer", problems, "--json"], CAPPED);
} finally {
  rmSync(folder, { recursive: true });
}
