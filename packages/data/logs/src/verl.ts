/** verl: `STEP.jsonl` in `trainer.validation_data_dir`. */
import { dirname } from "node:path";
import { hashHex } from "@crosstrain/core";
import { exactJson } from "@crosstrain/files";
import { type Log, type Measure, measureIn, numberOf, readLogRows } from "./log.ts";

/** A reward may hold bonuses, so `acc` comes first where the reward function gave it. */
const METRICS = ["acc", "score"];

export async function readVerl(file: string): Promise<Log> {
  const measures: Measure[] = [];
  let step = 0;
  for await (const { value: row } of readLogRows(file, ["input", "score", "step"])) {
    step = numberOf(row.step);
    // A dump names no task, unless the reward function does, and its uid is drawn afresh in each run.
    const task = typeof row.data_source === "string" ? row.data_source : "validation";
    const problem = hashHex(exactJson([row.input, row.gts]));
    for (const metric of METRICS.filter((name) => name in row))
      measureIn(measures, task, metric).values.push([problem, numberOf(row[metric])]);
  }
  return { file, subject: dirname(file), order: String(step), step, measures };
}
