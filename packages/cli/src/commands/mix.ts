import { InputError } from "@crosstrain/core";
import type { MixGuard } from "@crosstrain/mixing";
import { type Command, InvalidArgumentError } from "commander";
import { commaList, examples, positiveNumber, share, wholeNumber } from "../arguments.ts";
import { encodingOption } from "./encoding-option.ts";
import type { RunsFlags } from "./mix-runs.ts";
import { addMixStudyOptions, mixFromStudy, type MixStudyFlags } from "./mix-study.ts";

const OF_STUDY = "With a study file:";
const OF_TABLE = "From a table, with no training:";

function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** `NAME=NUMBER`, where a `fallback` lets the number be left out. */
function namedNumber(parse: (text: string) => number, fallback?: number): (text: string) => [string, number] {
  return (text) => {
    const [, name, number] = /^(.+)=([-+.\de]+)$/.exec(text) ?? [];
    if (name !== undefined) return [name, parse(number!)];
    if (fallback === undefined) throw new InvalidArgumentError("Give SOURCE=NUMBER.");
    return [text, fallback];
  };
}

function guard(text: string): MixGuard {
  const [, metric, sign, limit] = /^(.+)([<>])=(.+)$/.exec(text) ?? [];
  if (metric === undefined || !Number.isFinite(Number(limit!.trim() || "none")))
    throw new InvalidArgumentError("Give 'COLUMN<=NUMBER' or 'COLUMN>=NUMBER', in quotes.");
  return { metric: metric.trim(), keep: sign === "<" ? "atMost" : "atLeast", limit: Number(limit) };
}

export function addMix(program: Command): void {
  const target = repeated(namedNumber(positiveNumber, 1));
  const command = program
    .command("mix")
    .description("Find the best mix of many sources: by training, or from a table of runs")
    .argument("[study]", "a study file with a model, a target and candidates")
    .option("--json", "print everything as JSON, with the response to each share")
    .optionsGroup(OF_STUDY);
  addMixStudyOptions(command);
  command
    .optionsGroup(OF_TABLE)
    .option(
      "--runs <files...>",
      "a table of shares and one of metrics, as RegMix and Olmix write them, or one with both",
    )
    .option(
      "--minimize <column[=weight]>",
      "a metric to lower; repeat it, or end it in *, for a mean of several",
      target,
    )
    .option("--maximize <column[=weight]>", "a metric to raise", target)
    .option(
      "--guard <rule>",
      "keep a metric's confidence bound within 'COLUMN<=X' or 'COLUMN>=X'",
      repeated(guard),
    )
    .option("--max-share <source=share>", "cap a source's share", repeated(namedNumber(share)))
    .option(
      "--size <source=size>",
      "how much data a source has, so that repeats count",
      repeated(namedNumber(positiveNumber)),
    )
    .option("--run-size <size>", "how much data a run trains on, in the unit of --size", positiveNumber)
    .option("--max-epochs <n>", "cap the passes over each source that has a size", positiveNumber)
    .option(
      "--sources <columns>",
      "the columns of shares, if they do not add up to 1 or 100",
      commaList((name) => name),
    )
    .option("--predict <file>", "also predict each mix of this table")
    .option("--next <n>", "how many runs to propose", wholeNumber(0), 4)
    .option("--seed <n>", "of the fit and the search", wholeNumber(0), 0)
    .addOption(encodingOption())
    .optionsGroup("")
    .addHelpText(
      "after",
      examples(
        "crosstrain mix my-study.yaml",
        "crosstrain mix --runs ratios.csv metrics.csv --minimize hellaswag_bpb",
        "crosstrain mix --runs runs.csv --maximize math=2 --maximize code --guard 'chat>=0.6'",
        "crosstrain mix --runs ratios.csv metrics.csv --minimize 'metric/*' --predict mixes.csv --json",
      ),
    )
    .action(async (study: string | undefined, flags: Partial<RunsFlags> & MixStudyFlags) => {
      if (!study && !flags.runs) throw new InputError("Give a study file, or a table of runs with --runs.");
      const stray = command.options.find(
        (option) =>
          option.helpGroupHeading === (study ? OF_TABLE : OF_STUDY) &&
          command.getOptionValueSource(option.attributeName()) === "cli",
      );
      if (stray)
        throw new InputError(
          `${stray.long} is for ${study ? "a table of runs, and not a study file" : "a study file, and not --runs"}.`,
        );
      if (!study) return (await import("./mix-runs.ts")).mixFromRuns(flags as RunsFlags);
      const { next: _next, seed: _seed, ...own } = flags;
      return mixFromStudy(study, own);
    });
}
