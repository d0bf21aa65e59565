/**
 * One seed of a study, from data to results. On `gpt2-cpu` that takes many minutes, so this runs only when it is named.
 * To try another study, run this file with its name or path.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { StudyResults } from "@crosstrain/results";
import { cpuSecondsOf } from "./measure-command.ts";
import { showFigure } from "./measure.ts";

const [study = "gpt2-cpu"] = process.argv.slice(2);
const command = ["dist/cli.js", "study", "--seeds", "1", "--device", "cpu", "--jobs", "2", "--threads", "1"];
const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
try {
  // This installs Python's packages if they are missing, which is no part of a seed.
  execFileSync(process.execPath, [...command, "smoke", "--dry-run", "--out", join(folder, "smoke")]);
  const seconds = cpuSecondsOf([process.execPath, ...command, study, "--out", join(folder, "run")]);
  const results = JSON.parse(readFileSync(join(folder, "run/results.json"), "utf8")) as StudyResults;
  showFigure(`one seed of ${results.name}`, seconds, "CPU-s");
  for (const kind of new Set(results.stages.map((stage) => stage.kind))) {
    const stages = results.stages.filter((stage) => stage.kind === kind);
    const spent = stages.reduce((sum, { runs }) => sum + (runs[0]!.cpuSeconds ?? 0), 0);
    showFigure(`of which in ${kind} stages`, spent, "CPU-s");
  }
} finally {
  rmSync(folder, { recursive: true });
}
