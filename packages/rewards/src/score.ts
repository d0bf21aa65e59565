import type { ScoreOptions, Verdict } from "@crosstrain/core";
import { findTask } from "./tasks.ts";

export function score(
  dataSource: string,
  groundTruth: string,
  completion: string,
  options: ScoreOptions = {},
): Verdict {
  return findTask(dataSource).score(groundTruth, completion, options);
}
