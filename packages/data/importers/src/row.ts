import { type ImportRow, InputError, namesTotal, type Split } from "@crosstrain/core";
import { decodeCell, decodeMessages, exactJson, type FileRecord } from "@crosstrain/files";
import { lastMessageText } from "@crosstrain/rewards";
import type { Columns } from "./columns.ts";
import { finalAnswerOf } from "./final-answer.ts";

/** pandas writes a missing value as NaN. */
function isEmpty(value: unknown): boolean {
  return typeof value === "string"
    ? value.trim() === ""
    : value === undefined || value === null || Number.isNaN(value);
}

const QUESTION_PART = /^(?:instruction|input|context|passage|system)$/i;

/** A label that is a worked solution stands for its final answer. One that is JSON may quote a whole question. */
export function bareAnswer(label: string): string {
  return (decodeCell(label) === label ? finalAnswerOf(label) : undefined) ?? label;
}

/** A record whose columns have been matched to roles. */
export class Row implements ImportRow {
  readonly line: number;
  readonly isTotal: boolean;
  readonly fields: ReadonlyMap<string, unknown>;
  private readonly record: FileRecord;
  private readonly byRole: Columns;

  constructor(record: FileRecord, fields: ReadonlyMap<string, unknown>, byRole: Columns) {
    this.line = record.line;
    this.record = record;
    this.isTotal =
      record.isTable === true && namesTotal(String([...fields.values()].find((cell) => !isEmpty(cell))));
    this.fields = fields;
    this.byRole = byRole;
  }

  columns(role: string): readonly string[] {
    return this.byRole[role] ?? [];
  }

  private cell(name: string | undefined): unknown {
    const cell = name === undefined ? undefined : this.fields.get(name);
    if (isEmpty(cell)) return undefined;
    return this.record.isTable && typeof cell === "string" ? cell.trim() : cell;
  }

  cells(role: string): unknown[] {
    return this.columns(role)
      .map((name) => this.cell(name))
      .filter((cell) => cell !== undefined);
  }

  value(role: string): unknown {
    return decodeCell(this.cell(this.columns(role)[0]));
  }

  text(role: string): string | undefined {
    const cell = this.cell(this.columns(role)[0]);
    if (cell === undefined) return undefined;
    return typeof cell === "object" ? exactJson(cell) : String(cell).trim();
  }

  /** The whole row as JSON, if it has a generator's own keys. A line of JSON is kept, so that `3.0` stays a float. */
  entry(): { question: string; json: string } | undefined {
    const { value, json = "" } = this.record;
    const isEntry = ["question", "answer"].every((role) => this.columns(role).join() === role);
    if (!isEntry || typeof value.question !== "string" || isEmpty(value.question)) return undefined;
    if (isEmpty(value.answer) && value.metadata === undefined) return undefined;
    const answer =
      typeof value.answer === "string" && !value.metadata ? bareAnswer(value.answer) : value.answer;
    if (answer !== value.answer) return { question: value.question, json: exactJson({ ...value, answer }) };
    return { question: value.question, json: /^\{\s*"/.test(json) ? json : exactJson(value) };
  }

  /** Plain text, or the last thing that the user says in a list of chat messages. */
  question(): string {
    const parts = this.cells("question").map((cell) =>
      typeof cell === "number"
        ? String(cell)
        : lastMessageText(decodeMessages(cell, "question"), "user", "question"),
    );
    if (parts.includes(undefined)) throw new InputError('The question has no message whose role is "user".');
    const question = parts.join("\n\n");
    if (isEmpty(question)) throw new InputError("The question is missing.");
    return question;
  }

  /** For a task that takes its questions on trust: any other would notice that a part is missing. */
  refuseUnreadParts(): void {
    const own = this.columns("question");
    for (const [name, cell] of this.fields) {
      if (!QUESTION_PART.test(name) || own.includes(name) || isEmpty(cell)) continue;
      if (typeof cell === "object" || this.question().includes(String(cell).trim())) continue;
      throw new InputError(
        `The column ${name} may belong to the question. Join them with --column question=${[...own, name].join("+")}, or rename it.`,
      );
    }
  }
}

const SPLIT_NAMES = new Map<string, Split>([
  ...["train", "training"].map((name) => [name, "train"] as const),
  ...["validation", "valid", "val", "dev"].map((name) => [name, "validation"] as const),
  ...["test", "testing"].map((name) => [name, "test"] as const),
]);

/** The one split that a cell or a file's name speaks of. */
export function splitNamedIn(text: string): Split | undefined {
  const named = new Set(
    text
      .toLowerCase()
      .split(/[^a-z]+/)
      .flatMap((word) => SPLIT_NAMES.get(word) ?? []),
  );
  return named.size === 1 ? [...named][0] : undefined;
}
