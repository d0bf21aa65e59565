import { InputError, quote, type Split } from "@crosstrain/core";
import type { Columns } from "./columns.ts";
import { type FileRecord, isObject } from "./entries.ts";
import type { ColumnRole } from "./options.ts";

/** A record whose columns have been matched to roles. */
export interface Row extends FileRecord {
  columns: Columns;
}

export function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}

export function valueOf({ fields, columns }: Row, role: ColumnRole): unknown {
  const name = columns[role]?.[0];
  const value = name === undefined ? undefined : fields.get(name);
  return isEmpty(value) ? undefined : value;
}

export function asText(value: unknown): string {
  const text =
    typeof value === "object"
      ? JSON.stringify(value, (_, item: unknown) => (typeof item === "bigint" ? String(item) : item))
      : String(value);
  if (!text.includes("\ufffd")) return text;
  throw new InputError(`${quote(text)} holds bytes that are not UTF-8. Save the file as UTF-8 or UTF-16.`);
}

export function textOf(row: Row, role: ColumnRole): string | undefined {
  const value = valueOf(row, role);
  return value === undefined ? undefined : asText(value).trim();
}

/** A table holds a list as its JSON text. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*\[/.test(value) || /\[(?:\s*\[){8}/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Plain text, or the last thing that the user says in a list of chat messages. */
export function questionOf(row: Row): string {
  const value = decoded(valueOf(row, "question"));
  const messages = Array.isArray(value) ? value.filter(isObject) : [];
  const question = messages.length > 0 ? messages.findLast(({ role }) => role === "user")?.content : value;
  if (isEmpty(question)) throw new InputError("The question is missing.");
  if (typeof question !== "string")
    throw new InputError("The question is neither text nor a list of chat messages.");
  return asText(question);
}

/** Reads `12`, `12.0`, `1.2E+01`, `1,200` and `1 200`. `what` begins the message, as in "The target". */
export function wholeNumberOf(value: unknown, what: string): number {
  const written = asText(value).trim();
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
