import { type Level, LEVELS, type ProblemRow, type Split, SPLITS } from "@crosstrain/core";
import type { Command } from "commander";
import { examples, oneOf, wholeNumber } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { settingsOption } from "../settings-option.ts";
import { print, printJson } from "../terminal.ts";

interface Flags extends PluginFlags {
  count: number;
  level?: Level;
  difficulty?: number;
  split: Split;
  seed: number;
  settings?: Record<string, unknown>;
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
    .option("--level <level>", `${LEVELS.join(" or ")} (default: easy)`, oneOf(LEVELS))
    .option("--difficulty <n>", "a difficulty level from 0, in place of easy or hard", wholeNumber(0))
    .option("--split <split>", SPLITS.join(", "), oneOf(SPLITS), "train")
    .option("--seed <n>", "the seed", wholeNumber(0), 0)
    .addOption(settingsOption())
    .addOption(pluginOption())
    .option("--json", "print problem rows as JSON Lines")
    .addHelpText(
      "after",
      examples(
        "crosstrain sample sat/trace",
        "crosstrain sample omega/gcd --difficulty 6",
        "crosstrain sample omega/comp -n 100 --level hard --split test --json",
        "crosstrain sample reasoning-gym/chain_sum --settings 'max_terms: 3, max_digits: 2'",
        "crosstrain sample mine/sum --plugin sum.ts",
      ),
    )
    .action(async (task: string, { json, ...flags }: Flags) => {
      const { sampleRows } = await import("@crosstrain/catalog");
      const catalog = await catalogFromFlags(flags);
      for (const row of sampleRows({ task, ...flags, catalog }))
        await (json ? printJson(row) : print(describe(row)));
    });
}
