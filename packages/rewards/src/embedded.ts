/**
 * The entry of the script that `crosstrain_rewards` runs in its embedded engine.
 * Everything crosses as JSON text, which carries NULs and lone surrogates unharmed.
 */
import { InputError, type ScoreOptions, type Verdict } from "@crosstrain/core";
import { score } from "./score.ts";

type Row = [dataSource: string, groundTruth: string, completion: string];

/** The caller's fault comes back as `{error, row}`. Any other error is ours, and is left to rise. */
function scoreRows([options, rows]: [ScoreOptions, Row[]]): Verdict[] | { error: string; row: number } {
  const verdicts: Verdict[] = [];
  try {
    for (const row of rows) verdicts.push(score(row[0], row[1], row[2], options));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { error: error.message, row: verdicts.length };
  }
  return verdicts;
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

function taskOf(groundTruth: string): string | null {
  return TASKS_BY_LOOK.find(([look]) => look.test(groundTruth))?.[1] ?? null;
}

const OPERATIONS = { scoreRows, taskOf };

function serve(operation: keyof typeof OPERATIONS, request: string): string {
  return JSON.stringify(OPERATIONS[operation](JSON.parse(request)));
}

Object.assign(globalThis, { serve });
