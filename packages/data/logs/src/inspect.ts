/** Inspect: a JSON log, or an `.eval`, which is a zip with a member for each sample. */
import { type Fields, isObject } from "@crosstrain/files";
import {
  fieldsOf,
  listed,
  listOf,
  type Log,
  type Measure,
  measureIn,
  numberOf,
  type OnNote,
  parseJson,
  readJson,
  type RolloutRecords,
} from "./log.ts";
import { readZip } from "./zip.ts";

/** Correct, partly correct, incorrect and no answer, and the words that Inspect also takes. */
const GRADES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0, yes: 1, true: 1, no: 0, false: 0 }));

const isArchive = (file: string): boolean => file.endsWith(".eval");

function gradeOf(value: unknown): number {
  if (typeof value !== "string") return numberOf(value);
  return GRADES.get(value) ?? GRADES.get(value.toLowerCase()) ?? Number(value.trim() || "none");
}

/** Summaries hold the samples' scores without their transcripts. A later member of a name replaces an earlier. */
async function readArchive(file: string): Promise<Fields> {
  const members = new Map<string, unknown>();
  for await (const [name, text] of readZip(file, /^(?:header|summaries)\.json$/))
    members.set(name, parseJson(text, file));
  return { ...fieldsOf(members.get("header.json")), samples: members.get("summaries.json") };
}

/** Nothing for an evaluation that did not finish, whose samples are no fair share of the task. */
export async function readInspect(file: string, onNote: OnNote): Promise<Log | undefined> {
  const log = isArchive(file) ? await readArchive(file) : await readJson(file);
  if (log.status !== "success") {
    onNote(`${file} is left out, since its evaluation did not finish (${String(log.status ?? "started")}).`);
    return undefined;
  }
  const { task: taskId, model, task_args: settings, created } = fieldsOf(log.eval);
  const task = String(taskId).replace(/^inspect_evals\//, "");
  const measures: Measure[] = [];
  for (const { name, metrics } of listOf(fieldsOf(log.results).scores).map(fieldsOf)) {
    const { accuracy, mean, ...others } = fieldsOf(metrics);
    const { value: figure } = fieldsOf(accuracy ?? mean ?? others.all);
    // Several reducers of one scorer share its name.
    if (typeof figure === "number") measureIn(measures, task, String(name)).figure ??= figure;
  }
  const unscored = new Set<string>();
  for (const { id, scores } of listOf(log.samples).map(fieldsOf)) {
    if (Object.keys(fieldsOf(scores)).length === 0) unscored.add(String(id));
    for (const [scorer, score] of Object.entries(fieldsOf(scores))) {
      const { value } = fieldsOf(score);
      for (const [metric, grade] of Object.entries(isObject(value) ? value : { [scorer]: value }))
        measureIn(measures, task, metric).values.push([String(id), gradeOf(grade)]);
    }
  }
  if (unscored.size > 0) onNote(`${file} has no score for these samples: ${listed(unscored)}.`);
  const subject = `${String(model)} ${JSON.stringify(settings)}`;
  return { file, subject, order: String(Date.parse(String(created))), measures };
}

function rolloutOf({ id, target, output, metadata, attachments, error }: Fields): Fields {
  const { completion, choices } = fieldsOf(output);
  const { message, stop_reason } = fieldsOf(listOf(choices)[0]);
  const text = completion ?? fieldsOf(message).content;
  // A long text is kept apart, under its hash.
  const attached = typeof text === "string" && /^attachment:\/\/(.*)/.exec(text)?.[1];
  const reply = attached ? fieldsOf(attachments)[attached] : typeof text === "string" ? text : [message];
  const { data_source, level } = fieldsOf(metadata);
  const failed = message === undefined || (error !== undefined && error !== null);
  return { id, data_source, level, stop_reason, ground_truth: target, completion: failed ? null : reply };
}

export async function* inspectRollouts(file: string): RolloutRecords {
  const rollouts = new Map<string | number, Fields>();
  if (isArchive(file)) {
    for await (const [name, text] of readZip(file, /^samples\//))
      rollouts.set(name, rolloutOf(fieldsOf(parseJson(text, file))));
  } else {
    for (const [index, sample] of listOf((await readJson(file)).samples).entries())
      rollouts.set(index, rolloutOf(fieldsOf(sample)));
  }
  yield* [...rollouts.values()].map((value, index) => ({ line: index + 1, value }));
}
