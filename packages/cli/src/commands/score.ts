import { InputError, percent, type RolloutRow, type ScoreOptions } from "@crosstrain/core";
import { displayName, readJsonLines, STANDARD_INPUT } from "@crosstrain/files";
import type { ScoreSummary, VerdictExplanation } from "@crosstrain/rewards";
import { type Command, InvalidArgumentError } from "commander";
import { commaList, examples, wholeNumber } from "../arguments.ts";
import { note, print, printJson, printTable } from "../terminal.ts";

interface Flags extends ScoreOptions {
  json?: boolean;
  summary?: boolean;
  explain?: boolean;
  k?: number[];
}

const REASONS_SHOWN = 4;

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

function passAtKCell({ passAtK, problems }: ScoreSummary, k: number): string {
  const rate = passAtK.find((each) => each.k === k);
  if (!rate) return "-";
  return percent(rate.value) + (rate.problems < problems ? ` (of ${rate.problems})` : "");
}

async function printSummaries(summaries: ScoreSummary[], asked: number[] = []): Promise<void> {
  const found = summaries.flatMap(({ passAtK }) => passAtK.map(({ k }) => k));
  const ks = [...new Set([...asked, ...found])].filter((k) => k > 1).sort((a, b) => a - b);
  await printTable(
    [
      "Task",
      "Level",
      "Problems",
      "Rollouts",
      "pass@1",
      "95% interval",
      ...ks.map((k) => `pass@${k}`),
      "Signal",
    ],
    summaries.map((summary) => [
      summary.task,
      summary.level ?? "-",
      summary.problems,
      summary.rollouts,
      percent(summary.passAt1.value),
      `${percent(summary.passAt1.low)} to ${percent(summary.passAt1.high)}`,
      ...ks.map((k) => passAtKCell(summary, k)),
      percent(summary.signalShare),
    ]),
  );
  await print("\nSignal is the share of problems whose rollouts differ in score, which GRPO needs to learn.");

  const failing = summaries.filter(({ reasons }) => reasons.length > 0);
  if (failing.length === 0) return;
  await print("");
  await printTable(
    ["Task", "Level", "Commonest reasons for less than full marks"],
    failing.map(({ task, level, reasons, rollouts }) => [
      task,
      level ?? "-",
      reasons
        .slice(0, REASONS_SHOWN)
        .map(({ reason, count }) => `${reason} ${percent(count / rollouts)}`)
        .join(", "),
    ]),
  );
}

async function run(file: string, { json, summary, explain, k, ...options }: Flags): Promise<void> {
  const { explainRollout, readRollout, RolloutSummarizer, score } = await import("@crosstrain/rewards");
  const summarizer = json && !summary ? undefined : new RolloutSummarizer();
  const name = displayName(file);
  if (file === STANDARD_INPUT && process.stdin.isTTY)
    note("Reading rollouts as JSON Lines. End with Ctrl-D.");

  let lines = 0;
  let badLines = 0;
  for await (const entry of readJsonLines(file)) {
    lines++;
    try {
      if ("fault" in entry) throw new InputError(entry.fault);
      const row = readRollout(entry.value);
      const explained = explain ? explainRollout(row, options) : undefined;
      const verdict = explained ?? score(row.data_source, row.ground_truth, row.completion, options);
      summarizer?.add(row, verdict);
      if (json && explained) await printJson({ line: entry.line, ...explained });
      else if (!summarizer) await printJson(verdict);
      else if (explained && verdict.reason !== "correct") await printExplanation(entry.line, row, explained);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      badLines++;
      note(`${name}, line ${entry.line}: ${error.message}`);
    }
  }
  if (lines === 0) throw new InputError(`${name} holds no rollouts.`);

  const summaries = summarizer?.summarize({ k }) ?? [];
  if (json) for (const each of summaries) await printJson(each);
  else if (summaries.length > 0) await printSummaries(summaries, k);
  const ungrouped = summaries.reduce((sum, each) => sum + each.ungrouped, 0);
  if (ungrouped > 0)
    note(`${ungrouped} rollout(s) have no id or prompt, so each counts as a problem of its own.`);
  if (badLines === 0) return;
  const hint = badLines === lines ? " Rollouts are JSON Lines, with one object on each line." : "";
  throw new InputError(`${badLines} of ${lines} line(s) could not be scored.${hint}`);
}

export function addScore(program: Command): void {
  program
    .command("score")
    .description("Score rollouts, and sum them up by task and level")
    .argument(
      "[file]",
      "JSON Lines with data_source, ground_truth, completion, and optionally id and level; - is standard input",
      STANDARD_INPUT,
    )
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
        "crosstrain score rollouts.jsonl --explain | less",
        "crosstrain score rollouts.jsonl --lenient    # how much is lost to the format alone?",
        "cat rollouts.jsonl | crosstrain score --json > verdicts.jsonl",
      ),
    )
    .action(run);
}
