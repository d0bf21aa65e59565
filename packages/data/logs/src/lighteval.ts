/** lighteval: `results/MODEL/results_TIME.json`, and with `--save-details` `details/MODEL/TIME/details_TASK_TIME.parquet`. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "@crosstrain/core";
import type { Fields } from "@crosstrain/files";
import {
  fieldsOf,
  listOf,
  type Log,
  type Measure,
  measureIn,
  numberOf,
  type OnNote,
  readJson,
  readLogRows,
  type RolloutRecords,
  timeOf,
} from "./log.ts";

export const DETAILS_KEYS = ["doc", "metric", "model_response"];
const DETAILS_PATH = /^(.*[\\/])details([\\/].+[\\/])[^\\/]+[\\/][^\\/]+$/;

/** The number of shots follows a bar, which a shell would take for a pipe. */
const taskName = (name: unknown): string =>
  String(name)
    .replace(/\|0$/, "")
    .replace(/\|(\d+)$/, "-$1shot");

function figuresOf({ results, config_tasks: configs }: Fields): Measure[] {
  return Object.entries(fieldsOf(configs)).flatMap(([task, config]) =>
    listOf(fieldsOf(config).metrics)
      .map(fieldsOf)
      // A grouping of metrics has a list of names, and a direction for each.
      .flatMap(({ metric_name: names, higher_is_better: higher }) =>
        [names].flat().flatMap((name) => {
          const metric = String(name);
          const figure = fieldsOf(fieldsOf(results)[task])[metric];
          const minimize = (fieldsOf(higher)[metric] ?? higher) === false;
          return typeof figure === "number"
            ? { task: taskName(task), metric, figure, minimize, values: [] }
            : [];
        }),
      ),
  );
}

/** The files that one call wrote, or some of them. Its results are looked for in their usual place. */
export async function readLighteval(
  details: string[],
  named: string | undefined,
  onNote: OnNote,
): Promise<Log> {
  const file = named ?? details[0]!;
  const order = timeOf(file);
  const resultsFile = named ?? resolve(file).replace(DETAILS_PATH, `$1results$2results_${order}.json`);
  const hasResults = resultsFile.endsWith(".json") && existsSync(resultsFile);
  const results = hasResults ? await readJson(resultsFile) : {};
  if (!hasResults) onNote(`${file} lacks the results_*.json that says which way each metric goes.`);
  const measures = figuresOf(results);
  for (const each of details) {
    for await (const { value: row } of readLogRows(each, DETAILS_KEYS)) {
      const { task_name: task, id } = fieldsOf(row.doc);
      for (const [metric, value] of Object.entries(fieldsOf(row.metric)))
        measureIn(measures, taskName(task), metric).values.push([String(id), numberOf(value)]);
    }
  }
  const asked = named ? measures : measures.filter(({ values }) => values.length > 0);
  return { file, subject: String(fieldsOf(results.config_general).model_name), order, measures: asked };
}

export async function* lightevalRollouts(file: string): RolloutRecords {
  for await (const { line, value: row } of readLogRows(file, DETAILS_KEYS)) {
    const { id, choices, gold_index: gold } = fieldsOf(row.doc);
    const completions = listOf(fieldsOf(row.model_response).text);
    if (completions.length === 0)
      throw new InputError(`${file} holds log-likelihoods, and no replies to score.`);
    const [truth, another] = [gold].flat().map((index) => listOf(choices)[Number(index)]);
    yield another === undefined
      ? { line, value: { id, ground_truth: truth, completions } }
      : { line, fault: "The problem has several right answers, and a task takes one." };
  }
}
