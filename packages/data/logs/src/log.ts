/** What the reader of each tool's logs gives. */
import { InputError, messageOf } from "@crosstrain/core";
import {
  type Fields,
  type FileRecord,
  isObject,
  NamedColumns,
  parseLiteral,
  readRecords,
  readText,
  type RecordFault,
} from "@crosstrain/files";

/** One metric of one task. */
export interface Measure {
  task: string;
  metric: string;
  /** What the tool reported for the whole task. */
  figure?: number;
  minimize?: boolean;
  /** The task is one of a group that is measured too. */
  isPart?: boolean;
  /** NaN where the log holds something else than a number. */
  values: [problem: string, value: number][];
}

/** What one call of a tool measured. A task's main metric comes first. */
export interface Log {
  file: string;
  /** What was measured, such as a model. Logs of one task replace each other only if they agree in this. */
  subject: string;
  /** Later logs sort later. */
  order: string;
  /** The training step, if the log tells it. */
  step?: number;
  measures: Measure[];
}

export type OnNote = (note: string) => void;

/** Rows with `ground_truth` and `completion` or `completions`, as `score` reads them. */
export type RolloutRecords = AsyncGenerator<FileRecord | RecordFault>;

const MAX_JSON_LENGTH = 400e6;
const NAMES_SHOWN = 5;

export const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const numberOf = (value: unknown): number =>
  typeof value === "number" || typeof value === "boolean" ? Number(value) : Number.NaN;

export function listed(names: Iterable<string>, shown = NAMES_SHOWN): string {
  const all = [...names];
  const comma = all.some((name) => name.includes(",")) ? "; " : ", ";
  return all.slice(0, shown).join(comma) + (all.length > shown ? ` and ${all.length - shown} more` : "");
}

/** The measure of that name, which this adds if the list lacks it. */
export function measureIn(measures: Measure[], task: string, metric: string): Measure {
  const found = measures.findLast((each) => each.task === task && each.metric === metric);
  if (!found) measures.push({ task, metric, values: [] });
  return found ?? measures.at(-1)!;
}

export function parseJson(text: string, file: string): unknown {
  try {
    return parseLiteral(text);
  } catch (error) {
    throw new InputError(`${file} is cut short or damaged. ${messageOf(error)}`);
  }
}

export async function readJson(file: string): Promise<Fields> {
  return fieldsOf(parseJson(await readText(file, MAX_JSON_LENGTH), file));
}

/** The rows of a log, which all have these keys. A bad one stops the reading, since a score would be missed. */
export async function* readLogRows(file: string, keys: string[]): AsyncGenerator<FileRecord> {
  for await (const record of readRecords(file, { shape: new NamedColumns(keys.map((key) => [key])) })) {
    const lacking = "value" in record && keys.find((key) => !(key in record.value));
    if ("value" in record && !lacking) yield record;
    else
      throw new InputError(`${file}:${record.line}: ${"fault" in record ? record.fault : `No ${lacking}.`}`);
  }
}

/** lm-eval and lighteval end the names of one call's files with the time of that call. */
export const TIME_IN_NAME = /_(\d{4}-\d\d-\d\dT[\d.-]+)\.[a-z.]+$/;

export const timeOf = (file: string): string => TIME_IN_NAME.exec(file)?.[1] ?? "";
