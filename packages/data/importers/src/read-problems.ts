import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import {
  type ImportContext,
  ImportError,
  InputError,
  quote,
  type Split,
  type Task,
  type TextProblem,
} from "@crosstrain/core";
import {
  displayName,
  type FileRecord,
  flatten,
  type Line,
  readRecords,
  type RecordFault,
} from "@crosstrain/files";
import { Layout } from "./columns.ts";
import { attempt, type Found, type Skip, unreadable } from "./entries.ts";
import { isTrace, type Kind, kindOf, scoresWholeEntries } from "./families.ts";
import {
  IMPORT_FAULT_REASONS,
  type ImportedProblem,
  type ImportNote,
  type ImportOptions,
  type ImportWarning,
} from "./options.ts";
import { RowGroups } from "./row-groups.ts";
import { bareAnswer, Row, splitNamedIn } from "./row.ts";

const ASKS_FOR_MARKED_ANSWER = /<answer>|\\boxed/;
const ANSWER_REQUEST = "Give the final answer inside <answer></answer> tags.";

/** A file that starts with more rows of another shape is the wrong file, and earns one message for them all. */
const MAX_LEADING_MISFITS = 10;

/** A trace prompt has one exact form. Any other keeps its words, but must ask for an answer that can be scored. */
function keptPrompt(task: Task, question: string): string | undefined {
  if (isTrace(task)) return undefined;
  // Only our own tasks are known to want tags or a box.
  return !DEFAULT_CATALOG.has(task.id) || ASKS_FOR_MARKED_ANSWER.test(question)
    ? question
    : `${question.trim()}\n\n${ANSWER_REQUEST}`;
}

/** A question in another view of the task's problems is read too, and then worded anew. */
function readQuestion(kind: Kind, question: string): Pick<Found, "problem" | "prompt"> {
  const { task, views, importer } = kind;
  const problem = importer.readQuestion?.(question);
  if (problem !== undefined) return { problem };
  const faults: InputError[] = [];
  for (const view of views) {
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
  // Text that was copied from a web page has spaces that only look like plain ones.
  const respaced = question.replace(/[^\P{Zs} ]/gu, " ");
  if (respaced !== question) return readQuestion(kind, respaced);
  // A view that gives a reason of its own did understand the question.
  throw faults.find((fault) => fault instanceof ImportError) ?? faults[0]!;
}

interface Reading extends Kind {
  name: string;
  layout: Layout;
  context: ImportContext;
}

function readRow(row: Row, reading: Reading): Found | Skip {
  const { task, catalog, importer, layout, context } = reading;
  const { line } = row;
  const named = String(row.fields.get("data_source"));
  const source = named !== task.id && catalog.has(named) ? catalog.task(named) : undefined;
  if (source && source.problemKind !== task.problemKind)
    return { line, reason: "other_task", message: `The row is one of ${source.id}.` };
  if (row.isTotal) return { line, reason: "total_row", message: "This row is a total, and no problem." };
  const label = row.text("answer");
  const splitCell = row.text("split");
  const split = splitNamedIn(splitCell ?? "");
  if (splitCell !== undefined && !split) {
    const message = `The split ${quote(splitCell)} is not train, validation or test, so the row goes with those that name none.`;
    context.warn(line, "unread_split", message);
  }
  if (importer.readRow && layout.holdsData(row))
    return { line, problem: importer.readRow(row, context), label, split };
  if (task.recall) row.refuseUnreadParts();
  const entry = scoresWholeEntries(task) ? row.entry() : undefined;
  if (entry) return { line, problem: task.recall!(entry.question, entry.json), split };
  // Such a task cannot solve a question, so the file's answer is the ground truth, and no label to check.
  if (task.recall && label !== undefined)
    return { line, problem: task.recall(row.question(), bareAnswer(label)), split };
  return { line, ...readQuestion(reading, row.question()), label, split };
}

function refusal(name: string, { line, message }: Skip): InputError {
  return new InputError(`${name}:${line}: ${message}`);
}

async function* readEntries(
  entries: AsyncIterable<FileRecord | RecordFault | TextProblem<unknown>>,
  reading: Reading,
): AsyncGenerator<Found | Skip> {
  const { name, layout, importer, context } = reading;
  const groups = importer.groups && new RowGroups(name, importer.groups);
  let lost: Skip | undefined;
  let anyFits = false;
  let misfits = 0;
  for await (const entry of entries) {
    const { line } = entry;
    if ("read" in entry) {
      yield attempt(line, () => ({ line, problem: entry.read() }));
      continue;
    }
    const fields = flatten("value" in entry ? entry.value : {});
    const names = [...fields.keys()];
    if ("fault" in entry || !layout.fits(names)) {
      const skip = unreadable(line, "fault" in entry ? entry.fault : layout.whyUnfit(names));
      lost ??= skip;
      if (!anyFits && ++misfits > MAX_LEADING_MISFITS) throw refusal(name, lost);
      yield skip;
      continue;
    }
    const row = new Row(entry, fields, layout.columnsIn(names));
    if (!anyFits && layout.holdsData(row)) {
      const fault = attempt(line, () => importer.check?.(context, row));
      if (fault) throw refusal(name, fault);
    }
    anyFits = true;
    if (groups && layout.holdsData(row)) groups.add(row, entry.list);
    else yield attempt(line, () => readRow(row, reading));
  }
  if (lost && groups?.rows) {
    throw refusal(name, {
      ...lost,
      message: `${lost.message} Any problem may lack this row, so none is imported.`,
    });
  }
  yield* groups?.problems(context) ?? [];
}

/** Blank lines, and the fences of text copied from a chat, are left out. */
async function* filledLines(lines: AsyncIterable<Line>): AsyncGenerator<{ line: number; text: string }> {
  for await (const entry of lines) {
    if ("fault" in entry) throw new ImportError(`This line is ${entry.fault}.`, { line: entry.line });
    const text = entry.text.trim();
    if (text !== "" && !text.startsWith("```")) yield { line: entry.line, text };
  }
}

/** An option that would do nothing is a mistake, most likely in the choice of task. */
function checkOptions({ task, importer, catalog }: Kind, options: ImportOptions): void {
  const refuse = (option: string, use: string): never => {
    throw new InputError(`The option ${option} is for ${use}, and not for ${task.id}. Remove it.`);
  };
  for (const option of ["target", "unit"] as const) {
    if (options[option] === undefined || importer.defaults?.includes(option)) continue;
    const takers = catalog.entries.filter(({ family }) => family.importer?.defaults?.includes(option));
    refuse(option, `the tasks of ${takers.map(({ family }) => family.name).join(" and ")}`);
  }
  if (options.budget !== undefined && !(isTrace(task) && importer.withBudget))
    refuse("budget", "trace tasks");
  importer.check?.(options);
}

export interface ReadProblemsOptions extends ImportOptions {
  /** From `loadCatalog`. It gives the task's importer and its other views. Default: the families that ship. */
  catalog?: Catalog;
  /** Where rows are to go. Default: the split that the row names, else the one in the file's name, else `train`. */
  split?: Split;
  /** Hears of each row that gives no problem. Without it, a row that cannot be read throws `InputError`. */
  onNote?(note: ImportNote): void;
  onWarning?(warning: ImportWarning): void;
}

/** Streams the problems of a file in any format that we read, unsolved and in order. `-` is standard input. */
export async function* readProblems(
  task: Task,
  file: string,
  options: ReadProblemsOptions = {},
): AsyncGenerator<ImportedProblem> {
  const { target, unit, split, encoding, onNote, onWarning } = options;
  const kind = kindOf(task, options.catalog);
  checkOptions(kind, options);
  const name = displayName(file);
  const layout = new Layout(kind.importer, options);
  const context: ImportContext = {
    target,
    unit,
    warn: (line, reason, message) => onWarning?.({ file: name, line, reason, message }),
  };
  const { text } = kind.importer;
  const entries = readRecords(file, {
    encoding,
    shape: layout,
    otherText: ({ head, lines }) =>
      text?.recognises(name, head) ? text.read(filledLines(lines)) : undefined,
  });
  let isEmpty = true;
  try {
    for await (const entry of readEntries(entries, { ...kind, name, layout, context })) {
      isEmpty = false;
      if (split && "split" in entry && entry.split && entry.split !== split)
        context.warn(
          entry.line,
          "split_overruled",
          `The row says that it is for ${entry.split}, but goes to ${split}, as was asked.`,
        );
      if (!("reason" in entry)) yield { file: name, ...entry };
      else if (onNote) onNote({ kind: "skipped", file: name, ...entry });
      else if (IMPORT_FAULT_REASONS.includes(entry.reason)) throw refusal(name, entry);
    }
  } catch (error) {
    throw error instanceof ImportError ? refusal(name, unreadable(error.line ?? 1, error.message)) : error;
  }
  if (isEmpty) throw new InputError(`${name}: the file holds no problems.`);
}
