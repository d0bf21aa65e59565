import { InputError } from "@crosstrain/core";
import type { FinishedStudy, StudyOptions } from "@crosstrain/study";
import { type Command, Option } from "commander";
import { commaList, examples, oneOf, wholeNumber } from "../arguments.ts";
import { type PluginFlags, pluginOption } from "../plugin-option.ts";
import { addExecutorOptions, type ExecutorFlags, withExecutor } from "./executor-options.ts";
import { printStudyTables } from "./report-tables.ts";
import { statusLine } from "./status-line.ts";
import { forecastLines, printForecast } from "./study-forecast.ts";
import { sourceLines } from "./study-sources.ts";
import { withStopSignal } from "../stop-signal.ts";
import { note, printJson } from "../terminal.ts";

interface Flags extends Omit<StudyOptions, "study" | "executor">, PluginFlags, ExecutorFlags {
  seed?: number[];
  collect?: boolean;
  stage?: string;
  dryRun?: boolean;
  json?: boolean;
}

async function printResults(
  { results, resultsFile, reportFile }: FinishedStudy,
  json = false,
): Promise<void> {
  await (json ? printJson(results) : printStudyTables(results));
  note(`Wrote ${resultsFile} and ${reportFile}`);
}

async function study(file: string, allFlags: Flags): Promise<void> {
  const { seed, stage, plugin, requirement, collect, dryRun, json, executor, wait, cancel, ...flags } =
    allFlags;
  const { forecastStudy, runStudy, runStudyStage } = await import("@crosstrain/study");
  const seeds = collect ? [] : (seed ?? flags.seeds);
  const chosen = { ...flags, study: file, plugins: plugin, requirements: requirement, seeds };
  await withExecutor({ executor, wait, cancel }, chosen, async ({ executor, stopped }) => {
    const { clear, ...reporters } = statusLine();
    const stoppable = <T>(run: (options: StudyOptions) => Promise<T>): Promise<T> =>
      withStopSignal(stopped, (signal) => run({ ...chosen, ...reporters, executor, signal }).finally(clear));
    if (dryRun) {
      const forecast = await forecastStudy({ ...chosen, executor, onNotice: note });
      if (!json) return printForecast(forecast);
      note([...sourceLines(forecast.sources), ...forecastLines(forecast)].join("\n"));
      return printJson(forecast.stages);
    }
    if (stage === undefined) return printResults(await stoppable(runStudy), json);
    if (seed?.length !== 1) throw new InputError("--stage runs one seed. Name it with --seed.");
    return stoppable((options) => runStudyStage({ ...options, stage, seed: seed[0]! }));
  });
}

export function addStudy(program: Command): void {
  const command = program
    .command("study")
    .description("Run or resume every condition of a study, and compare them")
    .argument("<file>", "a study file, or one of ours by name, such as smoke, gpt2-cpu or gpt2")
    .option("--out <dir>", "where to keep the data, stages and results (default: runs/<name>)")
    .option("--data <path>", "a dataset folder or a recipe, in place of the file's own")
    .option("--input <dir>", "a folder that holds the files which the study would download")
    .option("--seeds <n>", "run just seeds 0 to n - 1 (default: as the file says)", wholeNumber(1))
    .addOption(
      new Option("--seed <list>", "run just these seeds")
        .argParser(commaList(wholeNumber(0)))
        .conflicts("seeds"),
    )
    .option(
      "--device <device>",
      "auto, cpu or cuda (default: as the file says)",
      oneOf(["auto", "cpu", "cuda"]),
    )
    .option(
      "--jobs <n>",
      "stages to run side by side (default: as the file says, or up to 4 a GPU; on a CPU 1, or one a core for small-gpt)",
      wholeNumber(1),
    )
    .option("--threads <n>", "CPU threads of each process (default: a share of the cores)", wholeNumber(1))
    .option("--ranks <n>", "train each stage on n GPUs of this machine, through torchrun", wholeNumber(1))
    .addOption(
      new Option("--launcher <command>", "start training stages with this in place of python").conflicts(
        "ranks",
      ),
    )
    .option("--python <path>", "use this interpreter, and install nothing")
    .option(
      "--merge <path>",
      "take the finished seeds of another run's folder or results file; can be repeated",
      (folder: string, earlier: string[] = []) => [...earlier, folder],
    )
    .addOption(
      new Option("--collect", "train nothing; sum up the finished seeds").conflicts(["seed", "seeds"]),
    )
    .addOption(
      new Option(
        "--dry-run",
        "build the data, check the file, and say what the study will take and can detect",
      ).conflicts(["merge", "collect"]),
    )
    .addOption(
      new Option("--stage <id>", "run just this stage of one --seed, as a cluster's job does").conflicts([
        "merge",
        "collect",
        "dryRun",
        "executor",
      ]),
    )
    .addOption(pluginOption())
    .option("--wandb <project>", "log to this Weights & Biases project, as PROJECT or ENTITY/PROJECT")
    .option("--json", "print the results as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain study smoke",
        "crosstrain study gpt2-cpu --seeds 1 --out runs/cpu",
        "crosstrain study gpt2 --jobs 8",
        "crosstrain study my-study.yaml --collect --merge runs-from-the-cluster",
      ),
    )
    .action(study);
  addExecutorOptions(command);
}
