/** RL's sampling and scoring of real, uneven rollouts, beside the first release with its decoder compiled. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { cachePath } from "@crosstrain/files";
import { showFigure } from "./measure.ts";
import { RELEASED_COMMIT, releasedBuild } from "./released-build.ts";

const HERE = "tools/benchmarks/sampling";

// The folder is kept, so that the model is trained once.
const out = cachePath("benchmarks", "sampling");
execFileSync(process.execPath, ["dist/cli.js", "study", join(HERE, "study.yaml"), "--out", out]);
const evaluation = readdirSync(out, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith("spec.json"))
  .map((name) => join(out, name))
  .find((file) => (JSON.parse(readFileSync(file, "utf8")) as { stage: string }).stage === "evaluate")!;
// The first release knows no probes.
const spec = join(dirname(evaluation), "sampling.json");
writeFileSync(spec, JSON.stringify({ ...JSON.parse(readFileSync(evaluation, "utf8")), probes: undefined }));
const { executable, env } = await pythonEnvironment("trainer");

function tokensPerSecond(build: string, title: string): number {
  const sources = ["trainer", "rewards-python"].map((name) => join(build, "packages", name, "src"));
  const output = execFileSync(executable, [join(HERE, "time_sampling.py"), spec], {
    env: { ...env, PYTHONPATH: sources.join(delimiter), OMP_NUM_THREADS: "1" },
    encoding: "utf8",
  });
  const { seconds, lengths } = JSON.parse(output) as { seconds: number; lengths: number[] };
  const tokens = lengths.reduce((sum, length) => sum + length);
  showFigure(`${title}, mean rollout`, tokens / lengths.length, `tokens, at most ${Math.max(...lengths)}`);
  showFigure(`${title}, sampled and scored`, tokens / seconds, "tokens/CPU-s");
  return tokens / seconds;
}

const ratio = tokensPerSecond(".", "this build") / tokensPerSecond(releasedBuild(), RELEASED_COMMIT);
showFigure("sampling", ratio, `times ${RELEASED_COMMIT}`, "2");
