import { open, stat } from "node:fs/promises";
import { InputError } from "@crosstrain/core";
import { explainSystemError, readRecordBatches, recordsOf, STANDARD_INPUT } from "@crosstrain/files";
import type { Layout } from "./columns.ts";
import { type FileRecord, flatten, type Skip } from "./entries.ts";
import { looksLikeJson, readJsonRecords } from "./json-records.ts";
import { readTableRecords } from "./table-records.ts";
import type { TextSource } from "./text-source.ts";

const COLUMNAR = ["PAR1", "ARROW1", "\xff\xff\xff\xff"];

const OTHER_FORMATS = [
  ["PK\x03\x04", "a spreadsheet or a zip archive. Save it as CSV, or unpack it"],
  ["\xd0\xcf\x11\xe0", "an old Excel workbook. Save it as CSV"],
  ["\x1f\x8b", "compressed. Unpack it with gunzip"],
  ["\xfd7zXZ", "compressed. Unpack it with unxz"],
  ["BZh9", "compressed. Unpack it with bunzip2"],
  ["\x28\xb5\x2f\xfd", "compressed. Unpack it with unzstd"],
] as const;

/** Nothing for a pipe, which would lose the bytes. */
async function firstBytes(file: string): Promise<string> {
  if (file === STANDARD_INPUT || !(await stat(file)).isFile()) return "";
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(8), 0, 8, 0);
    return buffer.toString("latin1", 0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** Whether a file is Parquet or Arrow, and not text. Throws for the formats that are neither. */
export async function isColumnar(file: string): Promise<boolean> {
  const start = await firstBytes(file).catch((error: unknown) => {
    throw explainSystemError(error, file);
  });
  const other = OTHER_FORMATS.find(([magic]) => start.startsWith(magic));
  if (other) throw new InputError(`${file}: this file is ${other[1]}.`);
  return COLUMNAR.some((magic) => start.startsWith(magic));
}

export async function* readColumnarRecords(file: string): AsyncGenerator<FileRecord> {
  let line = 0;
  for await (const batch of readRecordBatches(file)) {
    for (const record of recordsOf(batch)) yield { line: ++line, fields: flatten(record) };
  }
}

export function readTextRecords(source: TextSource, layout: Layout): AsyncGenerator<FileRecord | Skip> {
  if (/^(?:PAR1|ARROW1|\ufffd{4})/.test(source.head)) {
    throw new InputError(
      `${source.name}: Parquet and Arrow cannot be read from a pipe. Give the file's name.`,
    );
  }
  const isJson = looksLikeJson(source.head) || /\.(?:jsonl?|ndjson)$/i.test(source.name);
  return isJson ? readJsonRecords(source, layout) : readTableRecords(source, layout);
}
