/**
 * The entry of the script that `crosstrain_rewards` runs in its embedded engine. Replies are lines of text,
 * which that engine writes several times as fast as JSON.
 */
import { InputError, type ScoreOptions } from "@crosstrain/core";
import { score } from "./score.ts";

type Row = [dataSource: string, groundTruth: string, completion: string];

/** The caller's fault comes back as `!` and a JSON string. Any other error is ours, and is left to rise. */
function verdictLine(task: string, truth: string, completion: string, options?: ScoreOptions): string {
  try {
    const verdict = score(task, truth, completion, options);
    return `${verdict.score} ${verdict.acc} ${verdict.at} ${verdict.reason}`;
  } catch (error) {
    if (error instanceof InputError) return `!${JSON.stringify(error.message)}`;
    throw error;
  }
}

function readOptions(json: string): ScoreOptions | undefined {
  return json ? (JSON.parse(json) as ScoreOptions) : undefined;
}

function scoreRow(task: string, truth: string, completion: string, options: string): string {
  return verdictLine(task, truth, completion, readOptions(options));
}

/** Takes JSON, which unlike the engine's own strings can bring lone surrogates from Python. */
function scoreRows(rows: string, optionsJson: string): string {
  const options = readOptions(optionsJson);
  return (JSON.parse(rows) as Row[]).map((row) => verdictLine(row[0], row[1], row[2], options)).join("\n");
}

/** Tasks whose ground truths look alike also score alike, so the first match serves. */
const TASKS_BY_LOOK: readonly (readonly [RegExp, string])[] = [
  [/^(?=.*"numbers")(?=.*"budget")/s, "countdown/trace"],
  [/"numbers"/, "countdown/answer"],
  [/^(?=.*"clauses")(?=.*"budget")/s, "sat/trace"],
  [/"clauses"/, "sat/answer"],
  [/"seconds"/, "asynchow/nl"],
  [/^\s*-?\d+\s*$/, "omega/gcd"],
];

/** Empty for none. */
function taskOf(groundTruthJson: string): string {
  const groundTruth = JSON.parse(groundTruthJson) as string;
  return TASKS_BY_LOOK.find(([look]) => look.test(groundTruth))?.[1] ?? "";
}

Object.assign(globalThis, { scoreRow, scoreRows, taskOf });
