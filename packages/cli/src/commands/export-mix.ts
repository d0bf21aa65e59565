import { join } from "node:path";
import type { ExportMixOptions } from "@crosstrain/study";
import type { Command } from "commander";
import { commaList, examples, oneOf, wholeNumber } from "../arguments.ts";
import { type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, printJson, printTable } from "../terminal.ts";

interface Flags extends Omit<ExportMixOptions, "run">, PluginFlags {
  format?: ExportMixOptions["formats"];
  json?: boolean;
}

async function exportRows(
  run: string,
  { json, plugin, requirement, format, ...flags }: Flags,
): Promise<void> {
  const { exportMix } = await import("@crosstrain/study");
  const options = {
    ...flags,
    run,
    formats: format,
    plugins: plugin,
    requirements: requirement,
    onNotice: note,
  };
  const exported = await exportMix(options);
  if (json) return printJson(exported);
  const { out, condition, seed, sources, sftFiles } = exported;
  const total = sources.reduce((sum, { rows }) => sum + rows, 0);
  await printTable(
    ["Source", "Rows", "Share", "Distinct rows", "Epochs"],
    sources.map(({ source, rows, distinct }) => [
      source,
      rows,
      `${((100 * rows) / total).toFixed(1)}%`,
      distinct,
      (rows / distinct).toFixed(1),
    ]),
  );
  note(
    `Wrote the rows that ${condition} read in seed ${seed} to ${out}. The repeats are in them, so pass over them once.`,
  );
  note(
    `They are in ${join(out, "mix")} as a dataset${sftFiles.length > 0 ? `, and for SFT in ${sftFiles.join(" and ")}` : ""}.`,
  );
}

export function addExportMix(parent: Command): void {
  parent
    .command("mix")
    .description(
      "Write the rows that a study's recommended mix was trained on, with their repeats and without leaks",
    )
    .argument("<run>", "a study's output folder")
    .requiredOption("--out <dir>", "where to write the dataset")
    .option("--condition <name>", "another condition than the recommended one")
    .option("--seed <n>", "whose order of rows to take (default: the first)", wholeNumber(0))
    .option(
      "--format <list>",
      "of arrow, parquet, jsonl and csv (default: as for build)",
      commaList(oneOf(["arrow", "parquet", "jsonl", "csv"])),
    )
    .option("--study <file>", "the study's file, if the folder was made elsewhere or has moved")
    .option("--data <path>", "with --study: the dataset or recipe that the study was given")
    .addOption(pluginOption())
    .option("--python <path>", "use this interpreter, and install nothing")
    .option("--json", "print what was written as JSON")
    .addHelpText("after", examples("crosstrain export mix runs/occitan --out occitan-mix"))
    .action(exportRows);
}
