/**
 * The entry of the script that `crosstrain_rewards` runs in its embedded engine.
 * Everything crosses as JSON text, which carries NULs and lone surrogates unharmed.
 */
import { InputError, type ScoreOptions } from "@crosstrain/core";
import { score } from "./score.ts";

type Request = [options: ScoreOptions, rows: [dataSource: string, groundTruth: string, completion: string][]];

/** The caller's fault comes back as `{error, row}`. Any other error is ours, and is left to rise. */
function scoreRows(request: string): string {
  const [options, rows] = JSON.parse(request) as Request;
  const verdicts = [];
  try {
    for (const row of rows) verdicts.push(score(row[0], row[1], row[2], options));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return JSON.stringify({ error: error.message, row: verdicts.length });
  }
  return JSON.stringify(verdicts);
}

Object.assign(globalThis, { scoreRows });
