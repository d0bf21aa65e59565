/** Training and sampling beside Hugging Face's GPT-2, whose training is compiled too. That takes minutes the first time. */
import { execFileSync } from "node:child_process";
import { pythonEnvironment } from "@crosstrain/environments";
import { showFigure } from "./measure.ts";

const TARGETS: Record<string, number> = { training: 1.3, "RL batch": 2, sft: 2.5 };

const { executable, env } = await pythonEnvironment("trl", { onNotice: console.error });
const output = execFileSync(executable, ["-m", "crosstrain_trainer.checks.speed", ...process.argv.slice(2)], {
  env,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
});
for (const line of output.trim().split("\n")) {
  const { name, value, unit } = JSON.parse(line) as { name: string; value: number; unit: string };
  const target = `${TARGETS[name.split(",")[0]!]} on a CPU`;
  showFigure(name, value, unit, unit === "times Hugging Face" ? target : undefined);
}
