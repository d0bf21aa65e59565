import type { Observation } from "./observations.ts";

/** A spreadsheet would run a cell that begins like a formula. */
function cell(text: string): string {
  const safe = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export const OBSERVATIONS_HEADER = "condition,seed,evaluation,id,score\n";

/** The lines of the CSV table that `crosstrain compare` reads. It holds each evaluation's own metric. */
export function* observationLines(observations: Iterable<Observation>): Generator<string> {
  yield OBSERVATIONS_HEADER;
  for (const { condition, seed, evaluation, problem = "", metric, value } of observations) {
    if (metric === undefined)
      yield `${cell(condition)},${seed},${cell(evaluation)},${cell(problem)},${value}\n`;
  }
}
