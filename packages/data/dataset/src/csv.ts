import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { InputError } from "@crosstrain/core";
import { escapeCell, readTextChunks, unescapeCell } from "@crosstrain/files";
import { DataType } from "apache-arrow";
import Papa from "papaparse";
import { type RowKind, rowType } from "./columns.ts";
import { toJson } from "./json.ts";

type Nested = Record<string, unknown>;

interface CsvColumn {
  name: string;
  outer: string;
  inner?: string;
  isText: boolean;
}

/** A struct's fields become columns with dotted names. A list is one cell of JSON. */
function csvColumns(kind: RowKind, hasHorizon: boolean): CsvColumn[] {
  return rowType(kind, hasHorizon).children.flatMap(({ name: outer, type }) =>
    DataType.isStruct(type)
      ? type.children.map(({ name, type: inner }) => ({
          name: `${outer}.${name}`,
          outer,
          inner: name,
          isText: DataType.isUtf8(inner),
        }))
      : [{ name: outer, outer, isText: DataType.isUtf8(type) }],
  );
}

export async function* csvChunks(kind: RowKind, batches: AsyncIterable<Nested[]>): AsyncGenerator<string> {
  let header: string | undefined;
  for await (const rows of batches) {
    const columns = csvColumns(kind, "horizon" in rows[0]!);
    if (!header) yield (header = `${columns.map(({ name }) => name).join(",")}\n`);
    const cells = rows.map((row) =>
      columns.map(({ outer, inner, isText }) => {
        const value = inner ? (row[outer] as Nested)[inner] : row[outer];
        return isText ? escapeCell(value as string) : toJson(value);
      }),
    );
    // Quoting every cell keeps it whole where a spreadsheet also splits at semicolons or tabs.
    yield `${Papa.unparse(cells, { newline: "\n", quotes: true })}\n`;
  }
}

export async function* readCsv(kind: RowKind, file: string): AsyncGenerator<Nested> {
  let columns: CsvColumn[] | undefined;
  const parser = Papa.parse(Papa.NODE_STREAM_INPUT, { header: true, delimiter: ",", skipEmptyLines: true });
  // The pipeline hands any error to the parser, where the loop below meets it.
  pipeline(Readable.from(readTextChunks(file)), parser).catch(() => undefined);
  for await (const cells of parser as AsyncIterable<Record<string, string | undefined>>) {
    const row: Nested = {};
    columns ??= csvColumns(kind, "horizon.rest" in cells);
    for (const { name, outer, inner, isText } of columns) {
      const holder = inner ? ((row[outer] ??= {}) as Nested) : row;
      holder[inner ?? outer] = readCell(cells[name], isText, `${file}: the column ${name}`);
    }
    yield row;
  }
}

function readCell(cell: string | undefined, isText: boolean, place: string): unknown {
  if (cell === undefined) throw new InputError(`${place} is missing.`);
  if (isText) return unescapeCell(cell);
  try {
    return JSON.parse(cell);
  } catch {
    throw new InputError(`${place} is not JSON.`);
  }
}
