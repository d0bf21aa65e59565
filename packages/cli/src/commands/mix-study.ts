/** `mix STUDY`: its flags, and what it prints. */
import { counted } from "@crosstrain/core";
import type { MixForecast, MixOptions } from "@crosstrain/study";
import { type Command, Option } from "commander";
import { oneOf, wholeNumber } from "../arguments.ts";
import { type PluginFlags, pluginOption } from "../plugin-option.ts";
import { withStopSignal } from "../stop-signal.ts";
import { note, print, printJson } from "../terminal.ts";
import { addExecutorOptions, type ExecutorFlags, withExecutor } from "./executor-options.ts";
import { printStudyTables } from "./report-tables.ts";
import { statusLine } from "./status-line.ts";
import { duration } from "./study-forecast.ts";
import { sourceLines } from "./study-sources.ts";

export interface MixStudyFlags extends Omit<MixOptions, "study" | "executor">, PluginFlags, ExecutorFlags {
  dryRun?: boolean;
  json?: boolean;
}

export function addMixStudyOptions(command: Command): void {
  command
    .option("--out <dir>", "where to keep the data, runs and results (default: runs/<name>)")
    .option("--data <path>", "a dataset folder or a recipe, in place of the file's own")
    .option("--input <dir>", "a folder that holds the files which the study would download")
    .option("--dry-run", "build the data, check the file and its budget, and say what the search will take")
    .option(
      "--device <device>",
      "auto, cpu or cuda (default: as the file says)",
      oneOf(["auto", "cpu", "cuda"]),
    )
    .option("--jobs <n>", "runs to propose and train side by side", wholeNumber(1))
    .option("--threads <n>", "CPU threads of each process (default: a share of the cores)", wholeNumber(1))
    .option("--ranks <n>", "train each stage on n GPUs of this machine, through torchrun", wholeNumber(1))
    .addOption(
      new Option("--launcher <command>", "start training stages with this in place of python").conflicts(
        "ranks",
      ),
    )
    .option("--python <path>", "use this interpreter, and install nothing")
    .option("--wandb <project>", "log the confirmation to this Weights & Biases project")
    .addOption(pluginOption());
  addExecutorOptions(command);
}

function forecastLines({ sources, summary, screening, runSeconds, confirmation }: MixForecast): string[] {
  const { seedSeconds } = confirmation;
  const times = [
    runSeconds !== undefined && `A run of the search takes about ${duration(runSeconds)}.`,
    seedSeconds !== undefined && `A seed of the confirmation takes about ${duration(seedSeconds)}.`,
  ].filter(Boolean);
  return [
    ...sourceLines(sources),
    ...summary,
    ...(screening.length > 0
      ? [`The screening round comes first: ${counted(screening.length, "run")}.`]
      : []),
    times.join(" ") || "It is not timed, since this machine has yet to run such stages.",
  ];
}

export async function mixFromStudy(study: string, allFlags: MixStudyFlags): Promise<void> {
  const { plugin, requirement, dryRun, json, executor: name, wait, cancel, ...flags } = allFlags;
  const { forecastMix, mixFolderOf, searchMix } = await import("@crosstrain/study");
  const chosen = { ...flags, study, plugins: plugin, requirements: requirement };
  if (cancel) chosen.out = await mixFolderOf(chosen);
  await withExecutor({ executor: name, wait, cancel }, chosen, async ({ executor, stopped }) => {
    if (dryRun) {
      const forecast = await forecastMix({ ...chosen, executor, onNotice: note });
      return json ? printJson(forecast) : print(forecastLines(forecast).join("\n"));
    }
    const { clear, ...reporters } = statusLine();
    const { results, resultsFile, reportFile } = await withStopSignal(stopped, (signal) =>
      searchMix({ ...chosen, ...reporters, executor, signal }).finally(clear),
    );
    await (json ? printJson(results) : printStudyTables(results));
    note(`Wrote ${resultsFile} and ${reportFile}`);
  });
}
