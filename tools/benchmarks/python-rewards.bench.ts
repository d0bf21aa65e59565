/** The rewards through Python, beside reasoning-gym and math-verify on the same answers in the same process. */
import { execFileSync } from "node:child_process";
import { pythonEnvironment } from "@crosstrain/environments";
import { loadCatalog } from "@crosstrain/plugins";
import { showFigure } from "./measure.ts";

const COMPARISONS = [
  { key: "countdownEasy", name: "Countdown, 3 numbers", peer: "reasoning-gym" },
  { key: "countdownGym", name: "Countdown, 4 to 6 numbers", peer: "reasoning-gym" },
  { key: "boxed", name: "Boxed integers", peer: "math-verify" },
] as const;

type Rates = Record<(typeof COMPARISONS)[number]["key"], { peer: number; score: number; batch: number }>;

const { executable, env } = await pythonEnvironment("peers");
const output = execFileSync(
  executable,
  ["-W", "ignore::SyntaxWarning", "tools/benchmarks/python_rewards.py"],
  { env, encoding: "utf8" },
);
const rates = JSON.parse(output) as Rates & { limits: number };

for (const { key, name, peer } of COMPARISONS) {
  const rate = rates[key];
  showFigure(`${name}: ${peer}`, rate.peer, "per CPU-second");
  for (const [call, ours] of Object.entries({ score: rate.score, score_batch: rate.batch })) {
    showFigure(`${name}: ${call}`, ours, "per CPU-second");
    showFigure("", ours / rate.peer, `times ${peer}`, "12");
  }
}

showFigure("Limits on a Python scorer add", rates.limits, "µs a reply", "1000");

const catalog = await loadCatalog({ plugins: ["examples/typescript-task/digit-sum.ts"] });
const task = catalog.task("mine/digit-sum");
const times = Array.from({ length: 2001 }, () => {
  const start = performance.now();
  if (task.score("7", "<answer>7</answer>", {}).acc !== 1) throw new Error("A right answer was refused.");
  return 1000 * (performance.now() - start);
}).sort((a, b) => a - b);
showFigure("A TypeScript plug-in's verdict in Node, with limits", times[1000]!, "µs a reply", "1000");
