/** The one way in for users' rows, whichever command reads them. The format is told from the content. */
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { type Bytes, displayName, openBytes, STANDARD_INPUT } from "./bytes.ts";
import { looksLikeJson, readJsonRecords } from "./json-records.ts";
import { type Line, splitLines } from "./lines.ts";
import { readRecordBatches, recordsOf } from "./record-batches.ts";
import type { FileRecord, RecordFault, RecordShape } from "./record-shape.ts";
import { explainSystemError } from "./system-error.ts";
import { findHeader, readTableRecords, type TableOptions } from "./table-records.ts";
import { openText } from "./text-source.ts";
import type { TextOptions } from "./text.ts";

const COLUMNAR = ["PAR1", "ARROW1", "\xff\xff\xff\xff"];

const OTHER_FORMATS = [
  ["PK\x03\x04", "a spreadsheet or a zip archive. Save it as CSV, or unpack it"],
  ["\xd0\xcf\x11\xe0", "an old Excel workbook. Save it as CSV"],
  ["\xfd7zXZ", "compressed. Unpack it with unxz"],
  ["BZh9", "compressed. Unpack it with bunzip2"],
  ["\x28\xb5\x2f\xfd", "compressed. Unpack it with unzstd"],
  ["\x93NUMPY", "a NumPy array. Save the rows as JSON Lines or Parquet"],
  ["SQLite f", "an SQLite database. Export the table as CSV"],
  ["%PDF-", "a PDF. Save the rows as CSV"],
  ...[2, 3, 4, 5].map((protocol) => [
    `\x80${String.fromCharCode(protocol)}`,
    "a Python pickle, which can run code when it is opened. Save the rows as JSON Lines or Parquet",
  ]),
] as [magic: string, remedy: string][];

export interface RecordOptions<Other = never> extends TextOptions, TableOptions {
  shape: RecordShape;
  /** Reads a text format of the caller's own, if the file's name and the start of its text show it to be one. */
  otherText?(source: {
    name: string;
    head: string;
    lines: AsyncIterable<Line>;
  }): AsyncIterable<Other> | undefined;
}

async function* readColumnar(file: string, bytes: Bytes): AsyncGenerator<FileRecord> {
  const isOnDisk = !bytes.isUnpacked && file !== STANDARD_INPUT && (await stat(file)).isFile();
  // Parquet is read from its end, which a pipe does not allow.
  const spool = isOnDisk ? undefined : await mkdtemp(join(tmpdir(), "crosstrain-"));
  const path = spool ? join(spool, "rows") : file;
  try {
    if (spool) {
      await writeFile(path, bytes.chunks).catch((error: unknown) =>
        Promise.reject(explainSystemError(error, path)),
      );
    }
    let line = 0;
    for await (const batch of readRecordBatches(path, displayName(file)))
      for (const value of recordsOf(batch)) yield { line: ++line, value };
  } finally {
    if (spool) await rm(spool, { recursive: true, force: true });
  }
}

/**
 * Streams the rows of JSON Lines, JSON, CSV and its like, Parquet or Arrow, each plain or gzipped. `-` is standard
 * input. A bad row comes as a fault; a fault of the whole file throws `InputError`. An empty file has no rows.
 */
export async function* readRecords<Other = never>(
  file: string,
  options: RecordOptions<Other>,
): AsyncGenerator<FileRecord | RecordFault | Other> {
  const { shape, otherText } = options;
  const name = displayName(file);
  const bytes = await openBytes(file);
  try {
    const start = bytes.head.toString("latin1", 0, 8);
    const refused = OTHER_FORMATS.find(([magic]) => start.startsWith(magic));
    if (refused) throw new InputError(`${name}: this file is ${refused[1]}.`);
    if (COLUMNAR.some((magic) => start.startsWith(magic))) return yield* readColumnar(file, bytes);

    const source = await openText(bytes, name, options);
    const { head } = source;
    if (head.trim() === "" && head.length < 2 ** 16) return;
    if (head.startsWith("version https://git-lfs")) {
      throw new InputError(
        `${name}: this is a Git LFS pointer, and not the data. Fetch that with \`git lfs pull\`.`,
      );
    }
    const other = otherText?.({ name, head, lines: splitLines(source.chunks) });
    if (other) return yield* other;
    const header = looksLikeJson(source) ? undefined : findHeader(source, shape, options);
    // A log may begin with other lines than its rows.
    const isTable = header && ((header.line > 0 && shape.fits(header.names)) || !/^\s*\{"/m.test(head));
    yield* isTable ? readTableRecords(source, header, shape) : readJsonRecords(source, shape);
  } finally {
    await bytes.close();
  }
}
