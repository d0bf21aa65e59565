import { InputError, quote } from "./errors.ts";

/** One row of someone's file, whose columns have been matched to roles such as `target`. */
export interface ImportRow {
  /** Counts from 1. */
  readonly line: number;
  /** Its first cell says "Total" or the like. */
  readonly isTotal: boolean;
  /** The file's names of the columns with this role. */
  columns(role: string): readonly string[];
  /** Their filled cells, as the file has them. */
  cells(role: string): unknown[];
  /** The first one's cell, if filled. A list or an object that a table holds in writing is decoded. */
  value(role: string): unknown;
  /** The same cell, as trimmed text. */
  text(role: string): string | undefined;
}

/** What the user says for rows that do not. */
export interface ImportDefaults {
  target?: number;
  unit?: string;
}

export interface ImportContext extends ImportDefaults {
  /** Tells the user of a doubt that costs no problem. */
  warn(line: number, reason: string, message: string): void;
}

/** Costs the problem that is being read, with a `reason` other than `unreadable` or at another line than its first. */
export class ImportError extends InputError {
  readonly reason: string;
  readonly line: number | undefined;

  constructor(message: string, { reason = "unreadable", line }: { reason?: string; line?: number } = {}) {
    super(message);
    this.reason = reason;
    this.line = line;
  }
}

/** A problem of a text format. `read` throws `InputError` if it is damaged. */
export interface TextProblem<Problem> {
  line: number;
  read(): Problem;
}

/** `unread` is for a label whose meaning is not plain. It is never reported as wrong. */
export type LabelVerdict = "right" | "wrong" | "unread";

/**
 * How a family reads other people's files, beyond the questions that its tasks' `parse` reads. Every part is optional.
 * An `InputError` from a reader costs only that problem.
 */
export interface Importer<Problem = unknown> {
  /**
   * The usual names of each role's column, the likeliest first. Each is a regular expression over the name in lower
   * case, without spaces or punctuation. Those of `question`, `answer` and `split` add to the common ones.
   */
  readonly columns?: Readonly<Record<string, readonly string[]>>;
  /** A row gives its problem as data, and not as a question, when it has every role of any one of these. */
  readonly layouts?: readonly (readonly string[])[];
  readonly defaults?: readonly (keyof ImportDefaults)[];
  /** Refuses the whole file, with `InputError`. It is called before the file is opened, and with the first row of data. */
  check?(defaults: ImportDefaults, firstRow?: ImportRow): void;
  /** Reads a question in a wording that cannot serve as a prompt, and which is worded anew. Nothing for any other. */
  readQuestion?(question: string): Problem | undefined;
  /** For one problem a row. */
  readRow?(row: ImportRow, context: ImportContext): Problem;
  /** For a problem of several rows. A row with no key belongs with the one above. */
  readonly groups?: {
    keyOf(row: ImportRow): string | undefined;
    read(rows: readonly ImportRow[], context: ImportContext): Problem;
  };
  /** For a format that has no rows. */
  readonly text?: {
    /** By the file's name and the start of its text. */
    recognises(name: string, head: string): boolean;
    /** Lines come trimmed, and without the blank ones. An `ImportError` from here refuses the whole file. */
    read(lines: AsyncIterable<{ line: number; text: string }>): AsyncIterable<TextProblem<Problem>>;
  };
  /** The same problem, for a trace that may backtrack so many times. */
  withBudget?(problem: Problem, budget: number): Problem;
  /** Whether a label claims that there is a solution, beyond the usual words for that. */
  saysSolvable?(label: string): boolean | undefined;
  /** Judges the notations of labels that a model would not write. Any other is left to the tasks' `score`. */
  judgeLabel?(problem: Problem, label: string): LabelVerdict | undefined;
  /** Our answer, as a message about a wrong label shows it. */
  showAnswer?(problem: Problem): string;
  /** A sentence for each reason that only this family's `solve` gives. */
  readonly whyUnsolved?: Readonly<Record<string, string>>;
}

const TOTAL =
  /^(?:(?:grand |sub-?|overall )?totals?(?: (?:time|duration|for .*))?|sum|summe|gesamt|average)(?: ?\(.*\))?:?$/i;

/** Whether a cell names a spreadsheet's closing row. */
export function namesTotal(cell: string): boolean {
  return TOTAL.test(cell.trim());
}

/** Reads a cell such as `12`, `12.0`, `1.2E+01`, `1,200` or `1 200`. `what` begins the message, as in "The target". */
export function wholeNumberOf(cell: unknown, what: string): number {
  const written = String(cell).trim();
  const text = written.normalize("NFKC").replace("−", "-");
  if (/^[-+]?[1-9]\d{0,2}(?:\.\d{3})+$/.test(text)) {
    throw new InputError(
      `${what} ${quote(written)} is ambiguous: the point may mark thousands or decimals. Write digits only.`,
    );
  }
  const plain = /^[-+]?[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.0+)?$/.test(text)
    ? text.replace(/[, ']/g, "")
    : text.replace(/,0{1,2}$/, "");
  const number = /^[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  if (Number.isSafeInteger(number)) return number;
  const isHuge = Math.abs(number) > Number.MAX_SAFE_INTEGER;
  throw new InputError(
    `${what} ${quote(written)} ${isHuge ? "is past the limit of 2^53" : "is not a whole number"}.`,
  );
}
