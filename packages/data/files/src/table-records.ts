import { InputError } from "@crosstrain/core";
import { unescapeCell } from "./cells.ts";
import { splitLines } from "./lines.ts";
import { decodeCell } from "./literal.ts";
import { type FileRecord, plainName, type RecordFault, type RecordShape } from "./record-shape.ts";
import { parseRow, RowReader } from "./table-rows.ts";
import type { TextSource } from "./text-source.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** In a table of one column a comma is part of the cell, so rows are split on a character that text never has. */
const NO_DELIMITER = "\u001f";
const MAX_HEADER_LINE = 100;

/** The columns in which trainers' rows hold further columns. pandas writes each as one cell. */
const HOLDS_COLUMNS = /^(?:extrainfo|rewardmodel|meta(?:data|info)?|info)$/;

export interface TableOptions {
  /** The names of the columns, for a table that has no header. */
  header?: readonly string[];
  /** By default the one of comma, semicolon, tab and bar that fits. */
  delimiter?: string;
}

export interface Header {
  /** 0 where the caller gave the names. */
  line: number;
  delimiter: string;
  names: string[];
  /** Its writer puts a space after each delimiter, so the spaces around a cell are no part of it. */
  isPadded: boolean;
}

/** The delimiter is the one that gives the most lines a cell for each name. Text holds tabs least often, so they win a tie. */
function givenHeader(head: string, names: readonly string[], delimiters: readonly string[]): Header {
  const lines = head.split("\n", MAX_HEADER_LINE);
  const [best] = delimiters
    .map((delimiter) => {
      const rows = lines.map((text) => parseRow(text, delimiter).cells);
      return { delimiter, rows: rows.filter((cells) => cells.length >= names.length) };
    })
    .sort(
      (a, b) => b.rows.length - a.rows.length || Number(b.delimiter === "\t") - Number(a.delimiter === "\t"),
    );
  const { delimiter, rows } = best!;
  const isPadded = rows.every((cells) => cells.slice(1).some((cell) => /^ +\S/.test(cell)));
  if (names.length === 1) return { line: 0, delimiter: NO_DELIMITER, names: [...names], isPadded: false };
  return { line: 0, delimiter, names: [...names], isPadded };
}

/**
 * The line, and the delimiter, that name the most columns which the caller knows; it may still not fit. The parser's
 * own guess at a delimiter counts cells, and is misled by titles above the header and by lists within cells.
 */
export function findHeader({ head }: TextSource, shape: RecordShape, options: TableOptions): Header {
  const delimiters = options.delimiter === undefined ? DELIMITERS : [options.delimiter];
  if (options.header) return givenHeader(head, options.header, delimiters);
  const readings = head
    .split("\n", MAX_HEADER_LINE)
    .flatMap((text, index) =>
      delimiters.map((delimiter) => {
        const { cells, isOpen } = parseRow(text, delimiter);
        return {
          line: index + 1,
          delimiter,
          names: isOpen ? [] : cells.map((cell) => unescapeCell(cell.trim())),
          isPadded: cells.slice(1).some((cell) => /^ +\S/.test(cell)),
        };
      }),
    )
    .map((header) => ({
      header,
      known: shape.knownIn(header.names),
      width: header.names.filter(Boolean).length,
    }))
    .sort(
      (a, b) =>
        b.known - a.known || (a.known > 0 ? b.width - a.width : Number(b.width > 1) - Number(a.width > 1)),
    );
  const { header } = readings.find((reading) => shape.fits(reading.header.names)) ?? readings[0]!;
  return header.names.length === 1 ? { ...header, delimiter: NO_DELIMITER } : header;
}

/** Empty rows, the rule under a Markdown header, a code fence, and the header again in joined files. */
function holdsNoData(cells: readonly string[], { names }: Header): boolean {
  if (cells.every((cell) => /^\s*(?:```|:?-{3,}:?)?$/.test(cell.trimEnd()))) return true;
  return names.every((name, column) => name === (cells[column]?.trim() ?? ""));
}

/** As wide as the header, or wider if a writer closed every row with a delimiter. */
function usualWidth({ name, head }: TextSource, header: Header): number {
  const reader = new RowReader(name, header.delimiter);
  const lines = head.split("\n", header.line + MAX_HEADER_LINE).slice(header.line);
  const rows = lines.flatMap((text) => reader.take({ line: 0, text }) ?? []);
  const widths = rows.filter(({ cells }) => !holdsNoData(cells, header)).map(({ cells }) => cells.length);
  return Math.max(header.names.length, widths.length > 0 ? Math.min(...widths) : 0);
}

/** Streams CSV, TSV and their like. */
export async function* readTableRecords(
  source: TextSource,
  header: Header,
  shape: RecordShape,
): AsyncGenerator<FileRecord | RecordFault> {
  const { names, delimiter, isPadded } = header;
  const place = header.line > 0 ? `${source.name}:${header.line}` : source.name;
  if (!shape.fits(names)) throw new InputError(`${place}: ${shape.whyUnfit(names)}`);
  const plain = names.map(plainName);
  const twice = names.find((name, i) => shape.knownIn([name]) > 0 && plain.indexOf(plain[i]!) < i);
  if (twice !== undefined)
    throw new InputError(`${place}: two columns are named "${twice}". Rename or remove one.`);

  const named = names.findLastIndex((name) => name !== "") + 1;
  const width = usualWidth(source, header);
  const nested = plain.map((name) => HOLDS_COLUMNS.test(name));
  const reader = new RowReader(source.name, delimiter);
  for await (const entry of splitLines(source.chunks)) {
    // A title above the header may hold a stray quote.
    const row = entry.line > header.line ? reader.take(entry) : undefined;
    if (!row || holdsNoData(row.cells, header)) continue;
    const { line, cells } = row;
    // A cell that split in two pushes the rest along, even where what falls off the end is empty.
    if (cells.length > width || cells.findLastIndex((cell) => cell.trim() !== "") >= named) {
      const fault = `The row has ${cells.length} cells and the header ${named}. Put quotes around a cell that holds ${JSON.stringify(delimiter)}, or remove the extra one.`;
      yield { line, fault };
      continue;
    }
    if (header.line === 0 && cells.length < named) {
      yield { line, fault: `The row has ${cells.length} cell(s), and \`header\` names ${named}.` };
      continue;
    }
    const value: FileRecord["value"] = {};
    names.forEach((name, column) => {
      const cell = unescapeCell((isPadded ? cells[column]?.trim() : cells[column]) ?? "");
      value[name] = nested[column] ? decodeCell(cell) : cell;
    });
    yield { line, value, isTable: true };
  }
  reader.finish();
}
