import type { PathStretch, TheoryOptions, TheoryResult, TrainingMix } from "@crosstrain/theory";
import type { Command } from "commander";
import { examples, share, wholeNumber } from "../arguments.ts";
import { note, print, printJson, printTable } from "../terminal.ts";

interface Flags extends TheoryOptions {
  out?: string;
  json?: boolean;
}

const MIX_NAMES: [TrainingMix, string][] = [
  ["joint", "A and B"],
  ["target", "B alone"],
  ["auxiliary", "A alone"],
];

const COVER_NAMES: Record<PathStretch["coveredBy"], string> = {
  target: "B",
  auxiliary: "A",
  both: "both",
  neither: "neither",
};

function whole(value: number): string {
  return value.toLocaleString("en-US");
}

/** From its logarithm, so that a number too small or large for a float still prints. */
function powerOfTen(log10: number): string {
  if (log10 >= 3 && log10 < 6) return whole(Math.round(10 ** log10));
  if (log10 > -4 && log10 < 3) return (10 ** log10).toLocaleString("en-US", { maximumSignificantDigits: 4 });
  const exponent = Math.floor(log10);
  const [digits, carry] = (10 ** (log10 - exponent)).toExponential(3).split("e");
  return `${Number(digits)}e${exponent + Number(carry)}`;
}

function headline({ log10Gain }: TheoryResult): string {
  if (log10Gain === 0) return "Adding A does not change success on B.";
  return log10Gain > 0
    ? `Adding A multiplies success on B by ${powerOfTen(log10Gain)}.`
    : `Adding A divides success on B by ${powerOfTen(-log10Gain)}: with α below 1/|V|, the teacher is worse than a guess.`;
}

async function printResult(result: TheoryResult, meaning: string): Promise<void> {
  const { graph, trained, sampled } = result;
  const path = result.stretches.map(({ steps, coveredBy }) => `${COVER_NAMES[coveredBy]} ×${whole(steps)}`);
  await print(`${headline(result)}\nRegime: ${result.regime}. ${meaning}\n`);
  await print(
    `|V| = ${whole(graph.vertices)}, α = ${graph.alpha}, Δ_A = ${graph.pathA}, Δ_B = ${graph.pathB}, ` +
      `r_s = ${graph.trunk}, d_A = ${graph.horizonA}, d_B = ${graph.horizonB}`,
  );
  await print(`Whose data covers each step of B's path: start → ${path.join(" → ")} → goal\n`);
  await printTable(
    ["Trained on", "Steps covered", "Success: closed form", "Trained kernel", "Sampled rollouts"],
    MIX_NAMES.map(([mix, name]) => [
      name,
      `${whole(result.coveredSteps[mix])} of ${whole(graph.pathB)}`,
      powerOfTen(result.logSuccess[mix] / Math.LN10),
      powerOfTen(trained.logSuccess[mix] / Math.LN10),
      `${whole(sampled[mix].successes)} of ${whole(sampled[mix].rollouts)}`,
    ]),
  );
  const { error, errorCoveredTwice, bound } = result.convergence.at(-1)!;
  await print(
    `\nAfter ${whole(trained.steps)} step(s) of gradient descent, covered vertices are within ` +
      `${Math.max(error, errorCoveredTwice).toPrecision(2)} of the teacher (Theorem 3.1's bound: ${bound.toPrecision(2)}).`,
  );
  const lag = Math.max(
    ...MIX_NAMES.map(([mix]) => Math.abs(trained.logSuccess[mix] - result.logSuccess[mix])),
  );
  if (lag > Math.log(1.1)) {
    await print("The trained kernel is still over 10% from the closed form. More --steps bring it closer.");
  }
}

export function addTheory(program: Command): void {
  program
    .command("theory")
    .description("Train the paper's Y-graph model on A, on B and on both, and compare success on B")
    .option("--vertices <n>", "|V|, the number of vertices (default: 50)", wholeNumber(2))
    .option("--alpha <p>", "α, the teacher's probability of the right step (default: 0.9)", share)
    .option("--path-a <n>", "Δ_A, steps from A's start to the goal (default: 6)", wholeNumber(1))
    .option("--path-b <n>", "Δ_B, steps from B's start to the goal (default: 8)", wholeNumber(1))
    .option(
      "--trunk <n>",
      "r_s, the last steps, shared by both (default: 3, or the shorter path)",
      wholeNumber(0),
    )
    .option("--horizon-a <n>", "d_A, steps that A's data shows (default: up to the goal)", wholeNumber(0))
    .option("--horizon-b <n>", "d_B, steps that B's data shows (default: up to the junction)", wholeNumber(0))
    .option("--steps <n>", "T, steps of gradient descent (default: 100000)", wholeNumber(1))
    .option("--rollouts <n>", "rollouts to sample from each trained kernel (default: 100000)", wholeNumber(0))
    .option("--seed <n>", "seed of the rollouts (default: 0)", wholeNumber(0))
    .option("--out <dir>", "write two SVG figures: the convergence, and the regimes over both horizons")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain theory --out figures",
        "crosstrain theory --horizon-a 4    # A's data stops short of the goal",
        "crosstrain theory --vertices 50000 --alpha 0.99 --path-a 300 --path-b 400 --trunk 200 --json",
      ),
    )
    .action(async ({ json, out, ...options }: Flags) => {
      const { runTheory, TRANSFER_REGIME_MEANINGS } = await import("@crosstrain/theory");
      const result = runTheory(options);
      await (json ? printJson(result) : printResult(result, TRANSFER_REGIME_MEANINGS[result.regime]));
      if (out !== undefined) {
        const { writeReport } = await import("@crosstrain/report");
        for (const file of await writeReport(result, { figures: out })) note(`Wrote ${file}`);
      }
    });
}
