import { type ImportRow, InputError, namesTotal, type Split } from "@crosstrain/core";
import { decodeCell, decodeMessages, exactJson, type FileRecord } from "@crosstrain/files";
import { lastMessageText } from "@crosstrain/rewards";
import type { Columns } from "./columns.ts";

/** pandas writes a missing value as NaN. */
function isEmpty(value: unknown): boolean {
  return typeof value === "string"
    ? value.trim() === ""
    : value === undefined || value === null || Number.isNaN(value);
}

/** A record whose columns have been matched to roles. */
export class Row implements ImportRow {
  readonly line: number;
  readonly isTotal: boolean;
  readonly fields: ReadonlyMap<string, unknown>;
  private readonly isTable: boolean;
  private readonly byRole: Columns;

  constructor({ line, isTable = false }: FileRecord, fields: ReadonlyMap<string, unknown>, byRole: Columns) {
    this.line = line;
    this.isTable = isTable;
    this.isTotal = isTable && namesTotal(String([...fields.values()].find((cell) => !isEmpty(cell))));
    this.fields = fields;
    this.byRole = byRole;
  }

  columns(role: string): readonly string[] {
    return this.byRole[role] ?? [];
  }

  private cell(name: string | undefined): unknown {
    const cell = name === undefined ? undefined : this.fields.get(name);
    if (isEmpty(cell)) return undefined;
    return this.isTable && typeof cell === "string" ? cell.trim() : cell;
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

  /** Plain text, or the last thing that the user says in a list of chat messages. */
  question(): string {
    const [cell] = this.cells("question");
    const question =
      cell === undefined ? "" : lastMessageText(decodeMessages(cell, "question"), "user", "question");
    if (isEmpty(question)) throw new InputError("The question is missing.");
    return question!;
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
