import type { BenchmarkOverlap, Verification } from "@crosstrain/dataset";
import type { Command } from "commander";
import { columnChoice, examples, wholeNumber } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, print, printJson, withProgress } from "../terminal.ts";
import { encodingOption } from "./encoding-option.ts";

interface Flags extends PluginFlags {
  against?: string[];
  task?: string;
  target?: number;
  column?: Record<string, string>;
  unit?: string;
  encoding?: string;
  workers?: number;
  json?: boolean;
}

const count = (value: number): string => value.toLocaleString("en-US");

async function printOverlap({ file, task, problems, matches }: BenchmarkOverlap): Promise<void> {
  for (const { line, seenIn } of matches) {
    await print(
      `${file}:${line}: in ${seenIn.map(({ config, split, row }) => `${config}/${split} row ${row}`).join(", ")}`,
    );
  }
  await print(
    `${file}: ${count(matches.length)} of ${count(problems)} problems (read as ${task}) stand in training data.`,
  );
}

async function printVerification(
  folder: string,
  { faultGroups, faultCount, warnings, against, rows, files }: Verification,
): Promise<void> {
  const { describeFaultGroup } = await import("@crosstrain/dataset");
  for (const warning of warnings) note(`warning: ${warning}`);
  for (const group of faultGroups) await print(describeFaultGroup(group));
  const listed = faultGroups.reduce((sum, group) => sum + group.count, 0);
  const unlisted = faultCount > listed ? `, of which ${count(listed)} are listed` : "";
  await print(
    faultCount === 0
      ? `${folder} is sound: ${count(rows)} rows in ${count(files)} files.`
      : `${folder} has ${count(faultCount)} fault(s)${unlisted}. Rows count from 0.`,
  );
  for (const overlap of against) await printOverlap(overlap);
}

export function addVerify(program: Command): void {
  program
    .command("verify")
    .summary("recheck a dataset's hashes, rows, duplicates and leaks")
    .description(
      "Rechecks every row of every format from its text. Exits 1 on a fault, or when --against finds a problem.",
    )
    .argument("<dir>", "a dataset's folder")
    .option("--against <files...>", "benchmark files whose problems to look for in the training splits")
    .option("--task <id>", "the task that reads those files (default: the one that can)")
    .option("--target <n>", "the Countdown target, where those files have none", wholeNumber(0))
    .option("--column <role=name>", "name a column of those files, as for import", columnChoice)
    .option("--unit <unit>", "the unit of a plan table's durations, where it gives none")
    .addOption(encodingOption())
    .option("--workers <n>", "threads (default: the cores, up to 8)", wholeNumber(1))
    .addOption(pluginOption())
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain verify datasets/out",
        "crosstrain verify datasets/out --against game24.csv --target 24",
      ),
    )
    .action(async (folder: string, flags: Flags) => {
      const { against: files, task, target, column, unit, encoding, workers, json } = flags;
      const catalog = await catalogFromFlags(flags);
      const { verifyDataset } = await import("@crosstrain/dataset");
      const against = files && { files, task, options: { target, columns: column, unit, encoding } };
      const verification = await withProgress((onProgress) =>
        verifyDataset(folder, { against, catalog, workers, onProgress }),
      );
      if (!verification.ok) process.exitCode = 1;
      await (json ? printJson(verification) : printVerification(folder, verification));
    });
}
