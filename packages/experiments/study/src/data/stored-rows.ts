/** Rows that a study keeps in its own folder: those of the user's files, and any split that lost rows to a leak. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type RowLevel, wholeText } from "@crosstrain/core";
import { type DatasetRow, isProblemRow, type RowKind, writeArrow } from "@crosstrain/dataset";
import { readRecordBatches, recordsOf, writeAtomic } from "@crosstrain/files";
import type { Lengths, StudySplit } from "./study-source.ts";

/** Works a value out once for a study's folder, which every job of a cluster opens again. */
export async function remembered<Value>(
  out: string,
  key: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const file = join(out, "data", "rows", `${key}.json`);
  if (existsSync(file)) return JSON.parse(await readFile(file, "utf8")) as Value;
  const value = await work();
  await writeAtomic(file, JSON.stringify(value));
  return value;
}

async function* readArrow(file: string): AsyncGenerator<DatasetRow> {
  for await (const batch of readRecordBatches(file)) yield* recordsOf(batch) as unknown as DatasetRow[];
}

interface Summary {
  rows: number;
  parts: [source: string, level: RowLevel][];
  lengths: Lengths;
}

async function write(file: string, kind: RowKind, rows: AsyncIterable<DatasetRow>): Promise<Summary> {
  const parts = new Map<string, Summary["parts"][number]>();
  const lengths = { prompt: { mean: 0, max: 0 }, solution: { mean: 0, max: 0 } };
  let count = 0;
  const measure = (column: keyof Lengths, length: number): void => {
    lengths[column].mean += (length - lengths[column].mean) / count;
    lengths[column].max = Math.max(lengths[column].max, length);
  };
  async function* counted(): AsyncGenerator<DatasetRow> {
    for await (const row of rows) {
      count++;
      if (isProblemRow(row)) {
        parts.set(`${row.data_source} ${row.extra_info.level}`, [row.data_source, row.extra_info.level]);
        measure("prompt", row.prompt.map(({ content }) => content).join().length);
        measure("solution", wholeText(row).length);
      }
      yield row;
    }
  }
  await writeArrow(file, counted(), kind);
  return { rows: count, parts: [...parts.values()], lengths };
}

/** Streams rows into one Arrow file, unless an earlier run has. A stage that is running keeps them, though the user edits a file. */
export async function storeRows(
  out: string,
  { hash, kind, rows }: { hash: string; kind: RowKind; rows(): AsyncIterable<DatasetRow> },
): Promise<StudySplit> {
  const file = join(out, "data", "rows", `${hash}.arrow`);
  let fresh: Summary | undefined;
  const store = async (): Promise<Summary> => (fresh ??= await write(file, kind, rows()));
  if (!existsSync(file)) await store();
  const summary = await remembered(out, hash, store);
  return {
    ...summary,
    hash,
    parts: summary.parts.map(([source, level]) => ({ source, level, baselines: {} })),
    arrowFiles: [file],
    read: () => readArrow(file),
  };
}
