/** Every format is written from the same Arrow batches. */
import { InputError } from "@crosstrain/core";
import { readJsonLines, readRecordBatches, recordsOf, writeAtomic } from "@crosstrain/files";
import { type RecordBatch, Table, tableToIPC } from "apache-arrow";
import { BatchBuilder } from "./batch-builder.ts";
import type { DatasetRow, RowKind } from "./columns.ts";
import { csvChunks, readCsv } from "./csv.ts";
import { toJson } from "./json.ts";
import type { DatasetFormat } from "./manifest.ts";

export type Chunks = AsyncIterable<Uint8Array | string>;
type Batches = AsyncIterable<RecordBatch>;

/** Small groups keep the writer's memory low and the Hub's viewer working. */
const ROW_GROUP_ROWS = 16_384;
const END_OF_STREAM = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 0);

const streams = new WeakMap<RecordBatch, Uint8Array>();

/** Arrow and Parquet both start from these bytes. */
function toStream(batch: RecordBatch): Uint8Array {
  if (!streams.has(batch)) streams.set(batch, tableToIPC(new Table(batch), "stream"));
  return streams.get(batch)!;
}

/** The IPC stream format. Arrow's own stream writer queues without bound, so each batch is cut from a stream of its own. */
async function* arrowChunks(batches: Batches): Chunks {
  let first = true;
  for await (const batch of batches) {
    const bytes = toStream(batch);
    const schemaLength = 8 + new DataView(bytes.buffer, bytes.byteOffset).getInt32(4, true);
    yield bytes.subarray(first ? 0 : schemaLength, -END_OF_STREAM.length);
    first = false;
  }
  yield END_OF_STREAM;
}

async function* parquetChunks(batches: Batches): Chunks {
  const parquet = await import("parquet-wasm");
  const properties = new parquet.WriterPropertiesBuilder()
    .setCompression(parquet.Compression.ZSTD)
    .setMaxRowGroupSize(ROW_GROUP_ROWS)
    // These two take a third of the writer's time. zstd packs as tightly alone, and ranges of unsorted rows rule nothing out.
    .setDictionaryEnabled(false)
    .setStatisticsEnabled(parquet.EnabledStatistics.None)
    .build();
  const source = batches[Symbol.asyncIterator]();
  const wasmBatches = new ReadableStream({
    async pull(controller) {
      const next = await source.next();
      if (next.done) return controller.close();
      const table = parquet.Table.fromIPCStream(toStream(next.value));
      for (const batch of table.recordBatches()) controller.enqueue(batch);
      table.free();
    },
  });
  yield* await parquet.transformParquetStream(wasmBatches, properties);
}

async function* records(batches: Batches): AsyncGenerator<Record<string, unknown>[]> {
  for await (const batch of batches) yield recordsOf(batch);
}

async function* jsonLinesChunks(batches: Batches): Chunks {
  for await (const rows of records(batches)) yield rows.map((row) => `${toJson(row)}\n`).join("");
}

async function* readColumnar(file: string): AsyncGenerator<unknown> {
  for await (const rows of records(readRecordBatches(file))) yield* rows;
}

async function* readJsonRows(file: string): AsyncGenerator<unknown> {
  for await (const entry of readJsonLines(file)) {
    if ("fault" in entry) throw new InputError(`${file}:${entry.line}: ${entry.fault}.`);
    yield entry.value;
  }
}

interface Codec {
  write(batches: Batches, kind: RowKind): Chunks;
  read(file: string, kind: RowKind): AsyncIterable<unknown>;
}

export const CODECS: Record<DatasetFormat, Codec> = {
  arrow: { write: arrowChunks, read: readColumnar },
  parquet: { write: parquetChunks, read: readColumnar },
  jsonl: { write: jsonLinesChunks, read: readJsonRows },
  csv: {
    write: (batches, kind) => csvChunks(kind, records(batches)),
    read: (file, kind) => readCsv(kind, file),
  },
};

type Rows = Iterable<DatasetRow> | AsyncIterable<DatasetRow>;

async function* batchesOf(rows: Rows, kind: RowKind): Batches {
  let builder: BatchBuilder | undefined;
  for await (const row of rows) {
    builder ??= new BatchBuilder(kind, row.horizon !== undefined);
    builder.add(row);
    if (builder.length === ROW_GROUP_ROWS) yield builder.takeBatch();
  }
  if (builder?.length) yield builder.takeBatch();
}

/** Streams rows to one file, outside any dataset folder. */
export function writeParquet(file: string, rows: Rows, kind: RowKind = "problems"): Promise<void> {
  return writeAtomic(file, parquetChunks(batchesOf(rows, kind)));
}

/** As `writeParquet`. */
export function writeArrow(file: string, rows: Rows, kind: RowKind = "problems"): Promise<void> {
  return writeAtomic(file, arrowChunks(batchesOf(rows, kind)));
}
