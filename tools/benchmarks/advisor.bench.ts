/** A million lines of evidence, streamed from a file. */
import { appendFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { adviseFromEvidence } from "@crosstrain/advisor";
import { randomStream } from "@crosstrain/core";
import { showFigure } from "./measure.ts";

const LINES = 1_000_000;
const LINES_PER_WRITE = 10_000;
const stream = randomStream(0, "evidence");

function lineAt(index: number): string {
  const random = stream(index);
  const steps = Array.from({ length: 20 }, () => `step_${random.int(1, 30)}`);
  const isReference = index % 100 === 0;
  const task = isReference ? "target" : `candidate-${random.int(1, 10)}`;
  return `${JSON.stringify({ task, role: isReference ? "reference" : "training", steps })}\n`;
}

const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
try {
  const file = join(folder, "evidence.jsonl");
  for (let first = 0; first < LINES; first += LINES_PER_WRITE) {
    appendFileSync(file, Array.from({ length: LINES_PER_WRITE }, (_, i) => lineAt(first + i)).join(""));
  }
  const before = process.cpuUsage();
  await adviseFromEvidence({ target: "target", files: [file] });
  const { user, system } = process.cpuUsage(before);
  showFigure("evidence, 20 steps a line", LINES / ((user + system) / 1e6), "lines/CPU-s");
  showFigure("evidence file", statSync(file).size / 1e6, "MB");
  showFigure("peak memory", process.resourceUsage().maxRSS / 1000, "MB");
} finally {
  rmSync(folder, { recursive: true });
}
