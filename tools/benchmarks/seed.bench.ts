/**
 * One seed of a study, from data to results, beside the first release. On `gpt2-cpu` that takes half an hour, so this
 * runs only when it is named. To try another study, run this file with its name or path.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { StudyResults } from "@crosstrain/results";
import { cpuSecondsOf } from "./measure-command.ts";
import { showFigure } from "./measure.ts";
import { RELEASED_COMMIT, releasedBuild } from "./released-build.ts";

const [study = "gpt2-cpu"] = process.argv.slice(2);
/** The builds take turns, and each keeps two cores busy, so that neither has a quieter machine than the other. */
const MACHINE = ["--device", "cpu", "--jobs", "2", "--threads", "1"];

function outcomes({ stages, conditions }: StudyResults): Map<string, number> {
  const losses = stages.flatMap(({ label, runs }) =>
    runs[0]!.curves
      .filter(({ metric }) => metric === "validation/loss")
      .map(({ values }) => [`${label}, validation loss`, values.at(-1)!] as const),
  );
  const accuracies = conditions.flatMap(({ name, scores }) =>
    scores.map(({ evaluation, accuracy }) => [`${name}, accuracy on ${evaluation}`, accuracy.mean] as const),
  );
  return new Map([...losses, ...accuracies]);
}

function runSeed(build: string, title: string): { seconds: number; figures: Map<string, number> } {
  const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
  const command = [join(build, "dist/cli.js"), "study", "--seeds", "1", ...MACHINE];
  try {
    // This installs Python's packages if they are missing, which is no part of a seed.
    execFileSync(process.execPath, [...command, "smoke", "--dry-run", "--out", join(folder, "smoke")]);
    const seconds = cpuSecondsOf([process.execPath, ...command, study, "--out", join(folder, "run")]);
    const results = JSON.parse(readFileSync(join(folder, "run/results.json"), "utf8")) as StudyResults;
    showFigure(`${title}, one seed of ${results.name}`, seconds, "CPU-s");
    for (const kind of new Set(results.stages.map((stage) => stage.kind))) {
      const stages = results.stages.filter((stage) => stage.kind === kind);
      const spent = stages.reduce((sum, { runs }) => sum + (runs[0]!.cpuSeconds ?? 0), 0);
      showFigure(`${title}, of which in ${kind} stages`, spent, "CPU-s");
    }
    return { seconds, figures: outcomes(results) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const ours = runSeed(".", "this build");
const released = runSeed(releasedBuild(), RELEASED_COMMIT);
showFigure("CPU time", ours.seconds / released.seconds, `of ${RELEASED_COMMIT}'s`, "0.5");
console.log(`  ${"".padEnd(52)}${"this build".padStart(11)}${RELEASED_COMMIT.padStart(11)}`);
for (const [name, value] of ours.figures) {
  const cells = [value, released.figures.get(name)].map((figure) => (figure?.toFixed(4) ?? "").padStart(11));
  console.log(`  ${name.padEnd(52)}${cells.join("")}`);
}
