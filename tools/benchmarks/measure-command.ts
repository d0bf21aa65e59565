import { spawnSync } from "node:child_process";
import { showFigure } from "./measure.ts";

const REPORT_USAGE = `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));`;

interface Options {
  targets?: { seconds?: string; memory?: string };
  /** A cap on the JavaScript heap, past which the command dies. */
  heapMegabytes?: number;
}

/** Runs `crosstrain`, and shows its wall time, CPU time and peak memory. */
export function measureCommand(
  name: string,
  args: string[],
  { targets = {}, heapMegabytes }: Options = {},
): { seconds: number; cpuSeconds: number; megabytes: number } {
  const flags = [
    "--import",
    REPORT_USAGE,
    ...(heapMegabytes ? [`--max-old-space-size=${heapMegabytes}`] : []),
  ];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [...flags, "dist/cli.js", ...args], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(stderr);
  // A supervised command reports twice, and the one that did the work ends first.
  const usage = JSON.parse(/^\{"userCPUTime.*/m.exec(stderr)![0]) as NodeJS.ResourceUsage;
  const [seconds, megabytes] = [(performance.now() - start) / 1000, usage.maxRSS / 1000];
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  showFigure(`${name}, wall time`, seconds, "s", targets.seconds);
  showFigure(`${name}, CPU time`, cpuSeconds, "s");
  showFigure(`${name}, peak memory`, megabytes, "MB", targets.memory);
  return { seconds, cpuSeconds, megabytes };
}

/** Runs any command, and returns the CPU time of every process that it starts. */
export function cpuSecondsOf(command: string[], env = process.env): number {
  const { status, stdout, stderr } = spawnSync("python3", ["tools/benchmarks/cpu_time.py", ...command], {
    env,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Error(stderr);
  return Number(stdout.trim().split("\n").at(-1));
}
