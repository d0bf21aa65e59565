/** The default build and its check, as the command runs them: wall time and peak memory. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { showFigure } from "./measure.ts";

const REPORT_USAGE = `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));`;

function measure(name: string, args: string[], targets: { seconds?: string; memory?: string } = {}): void {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, "dist/cli.js", ...args], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  const usage = JSON.parse(stderr.trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  showFigure(`${name}, wall time`, (performance.now() - start) / 1000, "s", targets.seconds);
  showFigure(`${name}, CPU time`, (usage.userCPUTime + usage.systemCPUTime) / 1e6, "s");
  showFigure(`${name}, peak memory`, usage.maxRSS / 1000, "MB", targets.memory);
}

const out = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
try {
  measure("default build", ["build", "--out", out], { seconds: "20 s on 2 cores", memory: "under 1,000 MB" });
  measure("verify, both formats", ["verify", out]);
} finally {
  rmSync(out, { recursive: true });
}
