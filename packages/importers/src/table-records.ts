import { Readable } from "node:stream";
import { InputError } from "@crosstrain/core";
import { unescapeCell } from "@crosstrain/files";
import { CsvError, type Info, type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { type Layout, plainName } from "./columns.ts";
import { type FileRecord, type Skip, unreadable } from "./entries.ts";
import { MAX_RECORD_LENGTH } from "./limits.ts";
import { type TextSource, tooLong } from "./text-source.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** In a table of one column a comma is part of the cell, so rows are split on a character that text never has. */
const NO_DELIMITER = "\u001f";
const MAX_HEADER_LINE = 100;

const CSV: Options = { record_delimiter: "\n", relax_column_count: true, relax_quotes: true, ltrim: true };

interface Header {
  line: number;
  delimiter: string;
  names: string[];
}

function cellsOf(text: string, delimiter: string): string[] {
  try {
    return ((parseAll(text, { ...CSV, delimiter }) as string[][])[0] ?? []).map(tidy);
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

/** The parser keeps the quotes of a cell that has spaces after its closing one. */
function tidy(cell: string): string {
  return unescapeCell((/^"([^]*)" +$/.exec(cell)?.[1] ?? cell).trim());
}

/**
 * The line, and the delimiter, that name the most columns which the task knows. Titles and notes may stand
 * above it, and one of them may be a single word such as "Puzzles".
 */
function findHeader({ name, head }: TextSource, layout: Layout): Header {
  const readings = head
    .split("\n", MAX_HEADER_LINE)
    .flatMap((text, index) =>
      DELIMITERS.map((delimiter) => ({ line: index + 1, delimiter, names: cellsOf(text, delimiter) })),
    )
    .map((header) => ({
      header,
      known: layout.knownIn(header.names),
      width: header.names.filter(Boolean).length,
    }))
    .sort(
      (a, b) =>
        b.known - a.known || (a.known > 0 ? b.width - a.width : Number(b.width > 1) - Number(a.width > 1)),
    );
  const found = readings.find(({ header }) => layout.fits(header.names))?.header;
  if (found) return found.names.length === 1 ? { ...found, delimiter: NO_DELIMITER } : found;
  const { line, names } = readings[0]!.header;
  throw new InputError(`${name}:${line}: ${layout.whyUnfit(names)}`);
}

/** Drops the lines above the header before the parser sees them, as a title may hold a stray quote. */
async function* fromLine({ head, chunks }: TextSource, line: number): AsyncGenerator<string> {
  let skip = head.split("\n", line - 1).reduce((length, text) => length + text.length + 1, 0);
  for await (const chunk of chunks) {
    yield chunk.slice(skip);
    skip = 0;
  }
}

/** Empty rows, the rule under a Markdown header, a code fence, and the header again in joined files. */
function holdsNoData(cells: readonly string[], { names }: Header): boolean {
  if (cells.every((cell) => /^(?:```|:?-{3,}:?|)$/.test(cell))) return true;
  return names.every((name, column) => name === (cells[column] ?? ""));
}

function recordOf(line: number, cells: readonly string[], { names, delimiter }: Header): FileRecord | Skip {
  const stray = cells.findLastIndex((cell) => cell !== "");
  const width = names.findLastIndex((name) => name !== "") + 1;
  if (stray >= width) {
    return unreadable(
      line,
      `The row has ${stray + 1} cells and the header ${width}. Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`,
    );
  }
  return { line, fields: new Map(names.map((name, column) => [name, cells[column] ?? ""])) };
}

/** Streams CSV, TSV and their like. */
export async function* readTableRecords(
  source: TextSource,
  layout: Layout,
): AsyncGenerator<FileRecord | Skip> {
  const header = findHeader(source, layout);
  const plain = header.names.map(plainName);
  const twice = header.names.find((name, i) => layout.knownIn([name]) > 0 && plain.indexOf(plain[i]!) < i);
  if (twice !== undefined) {
    throw new InputError(
      `${source.name}:${header.line}: two columns are named "${twice}". Rename or remove one.`,
    );
  }
  const input = Readable.from(fromLine(source, header.line));
  // An error would discard the rows that wait in the stream, so faults come in line with them.
  const parser = parse({
    ...CSV,
    delimiter: header.delimiter,
    info: true,
    max_record_size: MAX_RECORD_LENGTH,
    skip_records_with_error: true,
    on_skip: (error) => void parser.push({ error }),
  });
  input.on("error", (error) => parser.destroy(error)).pipe(parser);
  let line = header.line;
  try {
    for await (const item of parser as AsyncIterable<
      { record: string[]; info: Info } | { error: CsvError }
    >) {
      if ("error" in item) {
        if (item.error.code === "CSV_MAX_RECORD_SIZE") throw tooLong(source.name, line);
        throw new InputError(`${source.name}:${line}: a quote opens in this row and never closes.`);
      }
      const cells = item.record.map(tidy);
      if (!holdsNoData(cells, header)) yield recordOf(line, cells, header);
      line = header.line + item.info.lines;
    }
  } finally {
    input.destroy();
  }
}
