import { exactJson } from "@crosstrain/files";

/** A row's columns, with nested keys joined by dots. */
export type Cells = ReadonlyMap<string, unknown>;

export const isBlank = (text: string): boolean => !/\S/.test(text);

/** Arrow cannot hold half of a surrogate pair, so it becomes U+FFFD here, before any id is taken. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, "\ufffd");
}

/** A list of texts is their lines. pandas writes a missing value as NaN. */
export function textOf(cell: unknown): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (typeof cell !== "object") return wellFormed(String(cell));
  const isLines = Array.isArray(cell) && cell.every((item) => typeof item === "string");
  return isLines ? wellFormed(cell.join("\n")) : exactJson(cell);
}

/** The first of these columns that is not empty in this row. */
export function firstFilled(cells: Cells, names: Iterable<string>): string | undefined {
  for (const name of names) {
    const cell = cells.get(name);
    if (Array.isArray(cell) ? cell.length > 0 : !isBlank(textOf(cell))) return name;
  }
  return undefined;
}

export function firstText(cells: Cells, names: Iterable<string>): string {
  const name = firstFilled(cells, names);
  return name === undefined ? "" : textOf(cells.get(name));
}
