import { PlanCycleError, unitNamed } from "@crosstrain/asynchow";
import { InputError, quote, type Task } from "@crosstrain/core";
import { displayName } from "@crosstrain/files";
import { TASKS } from "@crosstrain/rewards";
import { satProblem } from "@crosstrain/sat";
import { questionOf, type Row, splitNamedIn, textOf } from "./cells.ts";
import { Layout } from "./columns.ts";
import { looksLikeDimacs, readDimacs } from "./dimacs.ts";
import { attempt, type FileRecord, type Found, type Skip, unreadable } from "./entries.ts";
import { familyOf, isTrace, viewsOf } from "./families.ts";
import { MAX_LEADING_MISFITS, MAX_STEP_ROWS } from "./limits.ts";
import {
  IMPORT_FAULT_REASONS,
  type ImportedProblem,
  type ImportNote,
  type ImportOptions,
} from "./options.ts";
import { isStepRow, PlanRows } from "./plan-table.ts";
import { isColumnar, readColumnarRecords, readTextRecords } from "./records.ts";
import { openText } from "./text-source.ts";

const ASKS_FOR_MARKED_ANSWER = /<answer>|\\boxed/;
const ANSWER_REQUEST = "Give the final answer inside <answer></answer> tags.";

/** A trace prompt has one exact form. Any other keeps its words, but must ask for an answer that can be scored. */
function keptPrompt(task: Task, question: string): string | undefined {
  if (isTrace(task)) return undefined;
  const isOurs = TASKS.some(({ id }) => id === task.id);
  return !isOurs || ASKS_FOR_MARKED_ANSWER.test(question)
    ? question
    : `${question.trim()}\n\n${ANSWER_REQUEST}`;
}

/** A question in another view of the task's problems is read too, and then worded anew. */
function readQuestion(task: Task, question: string): Pick<Found, "problem" | "prompt"> {
  const faults: InputError[] = [];
  for (const view of viewsOf(task)) {
    try {
      return {
        problem: view.parse(question),
        prompt: view === task ? keptPrompt(task, question) : undefined,
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error);
    }
  }
  throw faults.find((fault) => fault instanceof PlanCycleError) ?? faults[0]!;
}

function readRow(task: Task, row: Row, options: ImportOptions): Found | Skip {
  const source = TASKS.find(({ id }) => id === row.fields.get("data_source"));
  if (source && source.problemKind !== task.problemKind) {
    return { line: row.line, reason: "other_task", message: `The row is one of ${source.id}.` };
  }
  const { data } = familyOf(task);
  return {
    line: row.line,
    ...(data && data.role in row.columns
      ? { problem: data.read(row, options) }
      : readQuestion(task, questionOf(row))),
    label: textOf(row, "answer"),
    split: splitNamedIn(textOf(row, "split") ?? ""),
  };
}

interface Reading {
  task: Task;
  name: string;
  layout: Layout;
  options: ImportOptions;
}

async function* readRecords(
  records: AsyncIterable<FileRecord | Skip>,
  { task, name, layout, options }: Reading,
): AsyncGenerator<Found | Skip> {
  const steps = new PlanRows();
  let lost: Skip | undefined;
  let anyFits = false;
  let misfits = 0;
  for await (const record of records) {
    const names = "fields" in record ? [...record.fields.keys()] : [];
    if ("reason" in record || !layout.fits(names)) {
      const skip = "reason" in record ? record : unreadable(record.line, layout.whyUnfit(names));
      lost ??= skip;
      if (!anyFits && ++misfits > MAX_LEADING_MISFITS)
        throw new InputError(`${name}:${lost.line}: ${lost.message}`);
      yield skip;
      continue;
    }
    const row = { ...record, columns: layout.columnsIn(names) };
    if (!anyFits && "numbers" in row.columns && !row.columns.target && options.target === undefined) {
      throw new InputError(
        `${name}:${row.line}: there is no target column. Give --target N, or name the column with --column target=NAME.`,
      );
    }
    anyFits = true;
    if (isStepRow(row)) steps.add(row);
    else yield attempt(row.line, () => readRow(task, row, options));
    if (steps.count > MAX_STEP_ROWS) {
      throw new InputError(
        `${name}:${row.line}: more steps than the limit of ${MAX_STEP_ROWS}. Split the file.`,
      );
    }
  }
  if (lost && steps.count > 0) {
    throw new InputError(
      `${name}:${lost.line}: ${lost.message} Any plan may lack this step, so none is imported.`,
    );
  }
  yield* steps.plans(options);
}

async function* readFile(file: string, reading: Reading): AsyncGenerator<Found | Skip> {
  if (await isColumnar(file)) return yield* readRecords(readColumnarRecords(file), reading);
  const source = await openText(file);
  try {
    if (source.head.trim() === "") throw new InputError(`${source.name}: the file is empty.`);
    if (reading.task.problemKind !== "sat" || !looksLikeDimacs(source)) {
      return yield* readRecords(readTextRecords(source, reading.layout), reading);
    }
    for await (const entry of readDimacs(source)) {
      yield "reason" in entry
        ? entry
        : attempt(entry.line, () => ({ line: entry.line, problem: satProblem(entry) }));
    }
  } finally {
    await source.close();
  }
}

/** An option that would do nothing is a mistake, most likely in the choice of task. */
function checkOptions(task: Task, { target, budget, unit }: ImportOptions): void {
  const refuse = (option: string, use: string): never => {
    throw new InputError(`The option ${option} is for ${use}, and not for ${task.id}. Remove it.`);
  };
  if (target !== undefined && task.problemKind !== "countdown") refuse("target", "Countdown");
  if (budget !== undefined && !(isTrace(task) && familyOf(task).withBudget)) refuse("budget", "trace tasks");
  if (unit !== undefined && task.problemKind !== "asynchow") refuse("unit", "plans");
  if (unit !== undefined && !unitNamed(unit)) {
    throw new InputError(
      `${quote(unit)} is not a unit of time. Give seconds, minutes, hours, days or the like.`,
    );
  }
}

export interface ReadProblemsOptions extends ImportOptions {
  /** Hears of each row that gives no problem. Without it, a row that cannot be read throws `InputError`. */
  onNote?(note: ImportNote): void;
}

/** Streams the problems of a file in any format that we read, unsolved and in order. `-` is standard input. */
export async function* readProblems(
  task: Task,
  file: string,
  options: ReadProblemsOptions = {},
): AsyncGenerator<ImportedProblem> {
  checkOptions(task, options);
  const name = displayName(file);
  let isEmpty = true;
  for await (const entry of readFile(file, {
    task,
    name,
    options,
    layout: new Layout(familyOf(task).layout, options),
  })) {
    isEmpty = false;
    if (!("reason" in entry)) yield { file: name, ...entry };
    else if (options.onNote) options.onNote({ kind: "skipped", file: name, ...entry });
    else if (IMPORT_FAULT_REASONS.includes(entry.reason))
      throw new InputError(`${name}:${entry.line}: ${entry.message}`);
  }
  if (isEmpty) throw new InputError(`${name}: the file holds no problems.`);
}
