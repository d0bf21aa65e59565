import { InputError } from "@crosstrain/core";
import Papa from "papaparse";
import { type Line, MAX_LINE_LENGTH } from "./lines.ts";
import { TOO_LONG } from "./text-source.ts";

export interface TableRow {
  cells: string[];
  /** A quoted cell goes on in the next line. */
  isOpen: boolean;
}

/** Mends what people type and the parser does not take: spaces before a quoted cell, and more text after one. */
function requoted(text: string, delimiter: string): string {
  const cell = new RegExp(`(^|[${delimiter}]) *("[^"]*(?:""[^"]*)*(?:"|$))([^${delimiter}]*)`, "g");
  return text.replace(cell, (_, before: string, quoted: string, rest: string) =>
    rest.trim() === "" ? before + quoted : `${before}"${(quoted + rest).replaceAll('"', '""')}"`,
  );
}

export function parseRow(text: string, delimiter: string): TableRow {
  if (text !== "" && !text.includes('"')) return { cells: text.split(delimiter), isOpen: false };
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  const parse = (row: string): Papa.ParseResult<string[]> => parser.parse(row, 0, false);
  let { data, errors } = parse(text);
  if (errors.some(({ code }) => code === "InvalidQuotes") || data[0]?.some((cell) => /^ +"/.test(cell)))
    ({ data, errors } = parse(requoted(text, delimiter)));
  return { cells: data[0] ?? [], isOpen: errors.some(({ code }) => code === "MissingQuotes") };
}

/** Gathers lines into rows. The parser gets one row at a time, so that each has its line and a bound on its length. */
export class RowReader {
  private readonly name: string;
  private readonly delimiter: string;
  private open: { line: number; text: string } | undefined;

  constructor(name: string, delimiter: string) {
    this.name = name;
    this.delimiter = delimiter;
  }

  /** The row that this line ends, if it ends one. */
  take(entry: Line): { line: number; cells: string[] } | undefined {
    const { open, delimiter } = this;
    const line = open?.line ?? entry.line;
    if ("fault" in entry || (open?.text.length ?? 0) + entry.text.length > MAX_LINE_LENGTH)
      throw new InputError(`${this.name}:${line}: ${TOO_LONG}${open ? " Is a closing quote missing?" : ""}`);
    // Files that were joined together keep their byte-order marks.
    const text = open ? `${open.text}\n${entry.text}` : entry.text.replace(/^\ufeff/, "");
    const goesOn = open && (!entry.text.includes('"') || parseRow(`"${entry.text}`, delimiter).isOpen);
    const row = goesOn ? undefined : parseRow(text, delimiter);
    this.open = row && !row.isOpen ? undefined : { line, text };
    return this.open ? undefined : { line, cells: row!.cells };
  }

  finish(): void {
    if (this.open)
      throw new InputError(`${this.name}:${this.open.line}: a quote opens in this row and never closes.`);
  }
}
