import { type Level, LEVELS, type ProblemRow, type Split, SPLITS } from "@crosstrain/core";
import type { Command } from "commander";
import { examples, oneOf, wholeNumber } from "../arguments.ts";
import { print, printJson } from "../terminal.ts";

interface Flags {
  count: number;
  level: Level;
  split: Split;
  seed: number;
  json?: boolean;
}

function describe({
  data_source: task,
  prompt,
  solution,
  reward_model: reward,
  extra_info: extra,
}: ProblemRow): string {
  const heading = `# ${task}, ${extra.level}, ${extra.split} row ${extra.index}, id ${extra.id}`;
  return `${heading}\n\nPrompt:\n${prompt[0]!.content}\n\nSolution:\n${solution}\n\nGround truth: ${reward.ground_truth}\n`;
}

export function addSample(program: Command): void {
  program
    .command("sample")
    .summary("print problems with their solutions")
    .description("Prints the rows that a recipe would write for the same task, level, split, seed and count.")
    .argument("<task>", "such as countdown/trace, sat/answer, omega/gcd or asynchow/nl")
    .option("-n, --count <n>", "how many rows", wholeNumber(0), 1)
    .option("--level <level>", LEVELS.join(" or "), oneOf(LEVELS), "easy")
    .option("--split <split>", SPLITS.join(", "), oneOf(SPLITS), "train")
    .option("--seed <n>", "the seed", wholeNumber(0), 0)
    .option("--json", "print problem rows as JSON Lines")
    .addHelpText(
      "after",
      examples(
        "crosstrain sample sat/trace",
        "crosstrain sample omega/comp -n 100 --level hard --split test --json",
      ),
    )
    .action(async (task: string, { json, ...flags }: Flags) => {
      const { sampleRows } = await import("@crosstrain/dataset");
      for (const row of sampleRows({ task, ...flags })) await (json ? printJson(row) : print(describe(row)));
    });
}
