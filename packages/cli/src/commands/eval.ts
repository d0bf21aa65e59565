import { InputError, LEVELS, SPLITS } from "@crosstrain/core";
import type { EvalOptions } from "@crosstrain/study";
import { type Command, InvalidArgumentError } from "commander";
import { parse } from "yaml";
import { commaList, examples, oneOf, positiveNumber, wholeNumber } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { settingsOption } from "../settings-option.ts";
import { withStopSignal } from "../stop-signal.ts";
import { note, printJson, printTable, withProgress } from "../terminal.ts";
import { printSummaries } from "./score-tables.ts";

interface Flags extends EvalOptions, PluginFlags {
  task: string;
  url?: string;
  apiKeyVariable?: string;
  concurrency?: number;
  request?: Record<string, unknown>;
  json?: boolean;
}

const STOPPED = "Stopped. Run the same command again to resume.";

const temperature = (text: string): number => (/^0*\.?0+$/.test(text.trim()) ? 0 : positiveNumber(text));

function jsonFields(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError(`Give a JSON object, such as '{"top_k": -1}'.`);
  }
}

function sourceKeys(text: string): EvalOptions["task"] {
  try {
    return parse(text);
  } catch {
    throw new InputError(
      "--task begins with a brace, and is not YAML. Write it as '{ file: rows.csv, scorer: exact }'.",
    );
  }
}

async function run({ url, apiKeyVariable, concurrency, request, json, ...flags }: Flags): Promise<void> {
  if (url === undefined && (apiKeyVariable ?? concurrency ?? request) !== undefined)
    throw new InputError(
      "--api-key-variable, --concurrency and --request are for a served model. Add its --url.",
    );
  const { evaluateModel } = await import("@crosstrain/study");
  const options = {
    ...flags,
    task: flags.task.trimStart().startsWith("{") ? sourceKeys(flags.task) : flags.task,
    catalog: await catalogFromFlags(flags),
    endpoint: url === undefined ? undefined : { url, apiKeyVariable, concurrency, request },
    onNotice: note,
  };
  const { summaries, loss, rolloutsFile, warnings } = await withStopSignal(STOPPED, (signal) =>
    withProgress((onProgress) => evaluateModel({ ...options, signal, onProgress })),
  );
  if (json) for (const summary of loss ? [loss] : summaries) await printJson(summary);
  else if (loss)
    await printTable(
      ["Task", "Rows", "Bits per byte"],
      [[loss.task, loss.rows, loss.bitsPerByte.toFixed(3)]],
    );
  else await printSummaries(summaries, flags.k);
  for (const warning of warnings) note(`Warning: ${warning}`);
  note(`Wrote ${rolloutsFile}`);
}

export function addEval(program: Command): void {
  program
    .command("eval")
    .description("Measure a model on a task, and write its rollouts")
    .requiredOption(
      "--task <task>",
      "such as omega/gcd or reasoning-gym/chain_sum, a file of rows, or a source's keys in braces",
    )
    .option(
      "--metric <metric>",
      "accuracy or loss (default: loss where no answer can be checked)",
      oneOf(["accuracy", "loss"]),
    )
    .requiredOption(
      "--model <model>",
      "a Hugging Face id or folder, an adapter, a study's stage folder, or the name that --url serves",
    )
    .option("--level <level>", `${LEVELS.join(" or ")} (default: both)`, oneOf(LEVELS))
    .option(
      "--difficulty <list>",
      "difficulty levels, such as 0,2,4, in place of easy and hard",
      commaList(wholeNumber(0)),
    )
    .option("-n, --problems <n>", "problems of each level (default: 50)", wholeNumber(1))
    .option("--samples <n>", "rollouts for each problem (default: 8)", wholeNumber(1))
    .option("--temperature <t>", "0 is greedy (default: 1)", temperature)
    .option("--max-new-tokens <n>", "where a rollout is cut off (default: 1024)", wholeNumber(1))
    .option("-k, --k <list>", "the k of pass@k (default: the samples)", commaList(wholeNumber(1)))
    .option(
      "--split <split>",
      `${SPLITS.join(", ")}, or all of a file (default: validation)`,
      oneOf([...SPLITS, "all"]),
    )
    .option("--seed <n>", "of the problems and the samples (default: 0)", wholeNumber(0))
    .addOption(settingsOption())
    .addOption(pluginOption())
    .option("--lenient", "also read a final answer that is in neither tags nor a box")
    .option("--strict", "also check a trace's [GOAL], [BUDGET] and [RES]")
    .option("--out <file>", "where to write the rollouts (default: a file in runs/eval)")
    .option("--device <device>", "auto, cpu or cuda (default: auto)", oneOf(["auto", "cpu", "cuda"]))
    .option("--batch <n>", "rollouts that a Hugging Face model writes at once (default: 64)", wholeNumber(1))
    .option("--threads <n>", "CPU threads (default: the cores)", wholeNumber(1))
    .option("--python <path>", "use this interpreter, and install nothing")
    .option("--url <address>", "an OpenAI-compatible server, such as http://localhost:8000/v1")
    .option("--api-key-variable <name>", "the environment variable that holds the server's key")
    .option("--concurrency <n>", "requests to the server at once (default: 8)", wholeNumber(1))
    .option("--request <json>", "more fields for each request; null leaves one out", jsonFields)
    .option("--json", "print each level's summary as JSON Lines")
    .addHelpText(
      "after",
      examples(
        "crosstrain eval --task omega/gcd --model Qwen/Qwen2.5-1.5B-Instruct --out gcd.jsonl",
        "crosstrain eval --task data/test.jsonl --model HuggingFaceTB/SmolLM2-135M-Instruct",
        "crosstrain eval --task sat/trace --model runs/gpt2-cpu/seed-0/<stage> --temperature 0",
        "crosstrain eval --task mine/sum --plugin sum.ts --model my-model --url http://localhost:8000/v1",
      ),
    )
    .action(run);
}
