/** lm-evaluation-harness: `results_TIME.json`, and with `--log_samples` a `samples_TASK_TIME.jsonl` for each task. */
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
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
  TIME_IN_NAME,
  timeOf,
} from "./log.ts";

const KEYS = ["doc_id", "resps"];
/** Older releases do not list a row's metrics, which are then its other keys. */
const NO_METRIC = /^(?:doc|doc_id|target|arguments|resps|filtered_resps|filter|\w+_hash)$/;

const metricName = (metric: string, filter: unknown = "none"): string =>
  filter === "none" ? metric : `${metric},${String(filter)}`;

function figuresOf({ results, higher_is_better: directions }: Fields): Measure[] {
  return Object.entries(fieldsOf(results)).flatMap(([task, figures]) =>
    Object.entries(fieldsOf(figures)).flatMap(([key, figure]) => {
      const [, metric, filter] = /^(.+?),(.*)$/.exec(key) ?? [];
      if (metric === undefined || metric.endsWith("_stderr") || typeof figure !== "number") return [];
      const minimize = fieldsOf(fieldsOf(directions)[task])[metric] === false;
      return { task, metric: metricName(metric, filter), figure, minimize, values: [] };
    }),
  );
}

/** A group with a figure of its own, such as MMLU, is one evaluation that holds the problems of all its tasks. */
function poolGroups(measures: Measure[], groups: Fields): void {
  const partsOf = (task: string): string[] =>
    listOf(groups[task]).flatMap((part) => [String(part), ...partsOf(String(part))]);
  for (const group of measures) {
    const parts = new Set(partsOf(group.task));
    for (const part of measures.filter(({ task }) => parts.has(task))) {
      part.isPart = true;
      if (part.metric !== group.metric || partsOf(part.task).length > 0) continue;
      for (const [problem, value] of part.values) group.values.push([`${part.task}/${problem}`, value]);
    }
  }
}

async function addSamples(measures: Measure[], file: string): Promise<void> {
  const task = basename(file)
    .replace(TIME_IN_NAME, "")
    .replace(/^samples_|\.jsonl(?:\.gz)?$/g, "");
  for await (const { value: row } of readLogRows(file, KEYS)) {
    const metrics = row.metrics ?? Object.keys(row).filter((key) => !NO_METRIC.test(key));
    for (const metric of listOf(metrics).map(String)) {
      const { values } = measureIn(measures, task, metricName(metric, row.filter));
      values.push([String(row.doc_id), numberOf(row[metric])]);
    }
  }
}

/** The files that one call wrote, or some of them. Its results are looked for beside its samples. */
export async function readLmEval(samples: string[], named: string | undefined, onNote: OnNote): Promise<Log> {
  const file = named ?? samples[0]!;
  const [folder, order] = [dirname(file), timeOf(file)];
  const beside = (await readdir(folder)).find((name) => order && name.endsWith(`_${order}.json`));
  const resultsFile = named ?? (beside && join(folder, beside));
  const results = resultsFile ? await readJson(resultsFile) : {};
  if (!resultsFile) onNote(`${folder} lacks the results_*.json that says which way each metric goes.`);
  const measures = figuresOf(results);
  for (const each of samples) await addSamples(measures, each);
  poolGroups(measures, fieldsOf(results.group_subtasks));
  const asked = named ? measures : measures.filter(({ values }) => values.length > 0);
  return { file, subject: folder, order, measures: asked };
}

/** Each reply is logged once for each filter, and is given once. */
export async function* lmEvalRollouts(file: string): RolloutRecords {
  let filter: unknown;
  for await (const { line, value: row } of readLogRows(file, KEYS)) {
    if (row.filter !== (filter ??= row.filter)) continue;
    const request = fieldsOf(fieldsOf(row.arguments).gen_args_0);
    const completions = listOf(listOf(row.resps)[0]);
    const isGenerated = request.arg_0 === undefined || typeof request.arg_1 === "object";
    if (!isGenerated || completions.some((reply) => typeof reply !== "string"))
      throw new InputError(`${file} holds log-likelihoods, and no replies to score.`);
    const { data_source, extra_info, reward_model } = fieldsOf(row.doc);
    const truth = fieldsOf(reward_model).ground_truth ?? row.target;
    yield { line, value: { data_source, extra_info, id: row.doc_id, ground_truth: truth, completions } };
  }
}
