/** Training and sampling beside Hugging Face's GPT-2, whose training is compiled too. That takes minutes the first time. */
import { execFileSync } from "node:child_process";
import { pythonEnvironment } from "@crosstrain/environments";
import { showFigure } from "./measure.ts";

const { executable, env } = await pythonEnvironment("trl", { onNotice: console.error });
const output = execFileSync(executable, ["-m", "crosstrain_trainer.benchmark", ...process.argv.slice(2)], {
  env,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
});
for (const line of output.trim().split("\n")) {
  const { name, value, unit } = JSON.parse(line) as { name: string; value: number; unit: string };
  const target = name.startsWith("training") ? "1.3 on a CPU" : "2 on a CPU";
  showFigure(name, value, unit, unit === "times Hugging Face" ? target : undefined);
}
