import { InputError, type RolloutRow, type ScoreOptions } from "@crosstrain/core";
import { displayName, STANDARD_INPUT } from "@crosstrain/files";
import type { ScoreSummary, VerdictExplanation } from "@crosstrain/rewards";
import { type Command, InvalidArgumentError } from "commander";
import { commaList, examples, wholeNumber } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, print, printJson } from "../terminal.ts";
import { encodingOption } from "./encoding-option.ts";
import { RepeatedNotes } from "./repeated-notes.ts";
import { printSummaries } from "./score-tables.ts";

interface Flags extends ScoreOptions, PluginFlags {
  task?: string;
  encoding?: string;
  json?: boolean;
  summary?: boolean;
  explain?: boolean;
  k?: number[];
}

function bonus(text: string): number {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (!(value >= 0 && value < Infinity)) throw new InvalidArgumentError("Give a number of 0 or more.");
  return value;
}

function printExplanation(line: number, row: RolloutRow, explained: VerdictExplanation): Promise<void> {
  const { reason, at, score, meaning, before, after, state } = explained;
  const truth = row.ground_truth.length > 100 ? `${row.ground_truth.slice(0, 100)}…` : row.ground_truth;
  return print(
    [
      `Line ${line}, ${row.data_source}: score ${score}, ${reason} at ${at}. ${meaning}`,
      `  ${before}${after}`,
      `  ${" ".repeat([...before].length)}^`,
      ...(state === undefined ? [] : [`  Last true state: ${state}`]),
      `  Ground truth: ${truth}\n`,
    ].join("\n"),
  );
}

function noteGrouping(summaries: ScoreSummary[]): void {
  const total = (key: "ungrouped" | "reusedIds"): number =>
    summaries.reduce((sum, each) => sum + each[key], 0);
  if (total("ungrouped") > 0)
    note(`${total("ungrouped")} rollout(s) have no id or prompt, so each counts as a problem of its own.`);
  if (total("reusedIds") > 0)
    note(
      `${total("reusedIds")} id(s) come with more than one ground truth. Each truth counts as a problem of its own.`,
    );
}

async function run(file: string, flags: Flags): Promise<void> {
  const { json, summary, explain, k, task, encoding, lenient, strict, terminationBonus } = flags;
  const [{ RolloutSummarizer }, { gradeRolloutFile }, { loggedRollouts }, catalog] = await Promise.all([
    import("@crosstrain/rewards"),
    import("@crosstrain/importers"),
    import("@crosstrain/logs"),
    catalogFromFlags(flags),
  ]);
  const summarizer = json && !summary ? undefined : new RolloutSummarizer({ catalog });
  const name = displayName(file);
  if (file === STANDARD_INPUT && process.stdin.isTTY)
    note("Reading rollouts as JSON Lines. End with Ctrl-D.");

  const scoring = { lenient, strict, terminationBonus, catalog };
  const faults = new RepeatedNotes();
  let lines = 0;
  let badLines = 0;
  const options = { task, encoding, explain, scoring, onWarning: note, records: await loggedRollouts(file) };
  for await (const entry of gradeRolloutFile(file, options)) {
    const { line } = entry;
    lines++;
    if ("fault" in entry) {
      faults.add(entry.fault, `line ${line}`, `${name}, line ${line}: ${entry.fault}`);
      badLines++;
      continue;
    }
    const { rollout, verdict } = entry;
    summarizer?.add(rollout, verdict);
    if (json && explain) await printJson({ line, ...verdict });
    else if (!summarizer) await printJson(verdict);
    else if ("meaning" in verdict && verdict.reason !== "correct")
      await printExplanation(line, rollout, verdict);
  }
  faults.finish();
  if (lines === 0) throw new InputError(`${name} holds no rollouts.`);

  const summaries = summarizer?.summarize({ k }) ?? [];
  if (json) for (const each of summaries) await printJson(each);
  else if (summaries.length > 0) await printSummaries(summaries, k);
  noteGrouping(summaries);
  if (badLines > 0) throw new InputError(`${badLines} of ${lines} line(s) could not be scored.`);
}

export function addScore(program: Command): void {
  program
    .command("score")
    .description("Score rollouts, and sum them up by task and level")
    .argument(
      "[file]",
      "rows with data_source, ground_truth and completion, as JSON Lines, JSON, CSV, Parquet or Arrow, or a log of lm-eval, Inspect or lighteval; - is standard input",
      STANDARD_INPUT,
    )
    .option("--task <id>", "the task of rows that name none, as in verl's default dump")
    .addOption(pluginOption())
    .addOption(encodingOption())
    .option("--json", "print each rollout's verdict as JSON Lines")
    .option("--summary", "with --json, print the summary of each task and level instead")
    .option("--explain", "show where each completion went wrong")
    .option(
      "-k, --k <list>",
      "the k of pass@k (default: the samples for each problem)",
      commaList(wholeNumber(1)),
    )
    .option("--lenient", "also read a final answer that is in neither tags nor a box")
    .option("--strict", "also check a trace's [GOAL], [BUDGET] and [RES]")
    .option("--termination-bonus <x>", "added when a solved trace ends well (default: 0.1)", bonus)
    .addHelpText(
      "after",
      examples(
        "crosstrain score rollouts.jsonl -k 4,16",
        "crosstrain score verl/rollouts/40.jsonl --task omega/gcd",
        "crosstrain score rollouts.jsonl --explain | less",
        "crosstrain score rollouts.jsonl --lenient    # how much is lost to the format alone?",
        "cat rollouts.jsonl | crosstrain score --json > verdicts.jsonl",
      ),
    )
    .action(run);
}
