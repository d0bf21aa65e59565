import { InputError } from "@crosstrain/core";
import { type FileRecord, type Line, readRecords, type RecordFault } from "@crosstrain/files";
import type { Reading } from "./read-row.ts";

export interface PlacedRecord {
  file: string;
  record: FileRecord;
}

/** Puts the file and the row before whatever is wrong with it. */
export function atRow<T>({ file, record }: PlacedRecord, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}:${record.line}: ${error.message}`) : error;
  }
}

async function* textLines(lines: AsyncIterable<Line>): AsyncGenerator<FileRecord | RecordFault> {
  for await (const entry of lines)
    yield "fault" in entry ? entry : { line: entry.line, value: { text: entry.text } };
}

/** Excel saves tables as `.txt` too, so such a file is prose only if it opens with no JSON and has no header. */
function isProse(name: string, head: string, { source, layout }: Reading): boolean {
  if (!/\.txt(?:\.gz)?$/i.test(name) || source.header || source.columns || source.prompt) return false;
  const rows = head.split("\n", 10).map((line) => line.split(/[\t,;|]/));
  return !/^\s*(?:\{\s*["']|\[\s*\{)/.test(head) && !rows.some((names) => layout.knownIn(names) > 1);
}

/** Streams the records of a split's files, and throws at the first that cannot be read. */
export async function* readFiles(files: readonly string[], reading: Reading): AsyncGenerator<PlacedRecord> {
  const { encoding, header, delimiter } = reading.source;
  for (const file of files) {
    const records = readRecords(file, {
      shape: reading.layout,
      encoding,
      header,
      delimiter,
      otherText: ({ name, head, lines }) => (isProse(name, head, reading) ? textLines(lines) : undefined),
    });
    for await (const record of records) {
      if ("fault" in record) throw new InputError(`${file}:${record.line}: ${record.fault}`);
      yield { file, record };
    }
  }
}
