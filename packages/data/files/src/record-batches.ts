import { isUtf8 } from "node:buffer";
import { createReadStream, openAsBlob } from "node:fs";
import { open } from "node:fs/promises";
import { InputError, messageOf } from "@crosstrain/core";
import type { RecordBatch } from "apache-arrow";
import { explainSystemError } from "./system-error.ts";

// The libraries load on first use, since most commands that read files never need them.

async function* parquetBatches(file: string): AsyncGenerator<RecordBatch> {
  const [{ tableFromIPC }, { ParquetFile }] = await Promise.all([
    import("apache-arrow"),
    import("parquet-wasm"),
  ]);
  const parquet = await ParquetFile.fromFile(await openAsBlob(file));
  try {
    for await (const batch of await parquet.stream({ batchSize: 2048, concurrency: 1 })) {
      yield* tableFromIPC(batch.intoIPCStream()).batches;
    }
  } finally {
    parquet.free();
  }
}

async function* arrowBatches(file: string): AsyncGenerator<RecordBatch> {
  const [{ compressionRegistry, CompressionType, RecordBatchReader }, { default: lz4 }, zstd] =
    await Promise.all([import("apache-arrow"), import("lz4js"), import("fzstd")]);
  compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: (bytes) => lz4.decompress(bytes) });
  // Arrow views a buffer as wider numbers, so it must start at an aligned address, as a copy does.
  compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => zstd.decompress(bytes).slice() });
  const bytes = createReadStream(file, { highWaterMark: 2 ** 20 });
  try {
    yield* await RecordBatchReader.from(bytes as AsyncIterable<Uint8Array>);
  } finally {
    bytes.destroy();
  }
}

async function isParquet(file: string): Promise<boolean> {
  const handle = await open(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0);
    return buffer.toString("latin1") === "PAR1";
  } finally {
    await handle.close();
  }
}

/** Streams a Parquet or Arrow file, told apart by content. `name` opens any message. */
export async function* readRecordBatches(file: string, name = file): AsyncGenerator<RecordBatch> {
  try {
    yield* (await isParquet(file)) ? parquetBatches(file) : arrowBatches(file);
  } catch (error) {
    const explained = explainSystemError(error, file);
    if (explained !== error) throw explained;
    throw new InputError(`${name}: cut short, damaged, or neither Arrow nor Parquet (${messageOf(error)}).`);
  }
}

type Column = NonNullable<ReturnType<RecordBatch["getChildAt"]>>;

/** Arrow's ids of these types. Its own names for them would load the library. */
const ARROW_BINARY = [4, 19];
const ARROW_DECIMAL = 7;

/** Arrow gives a decimal's digits without their point. */
function decimalText(digits: string, scale: number): string {
  if (scale <= 0) return digits + "0".repeat(-scale);
  const padded = digits.replace("-", "").padStart(scale + 1, "0");
  const text = `${padded.slice(0, -scale)}.${padded.slice(-scale)}`.replace(/\.?0*$/, "");
  return digits.startsWith("-") ? `-${text}` : text;
}

function plainValues(column: Column): unknown[] {
  const data = column.data[0]!;
  const children = (data.type.children ?? []) as { name: string }[];
  const offsets = data.valueOffsets as ArrayLike<number | bigint> | undefined;
  let valueAt = (row: number): unknown => {
    const value: unknown = column.get(row);
    return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  };
  if (data.typeId === ARROW_DECIMAL) {
    valueAt = (row) => decimalText(String(column.get(row)), data.type.scale as number);
  } else if (ARROW_BINARY.includes(data.typeId)) {
    // Some writers store text as bytes.
    valueAt = (row) => {
      const bytes = column.get(row) as Uint8Array;
      return isUtf8(bytes) ? Buffer.from(bytes).toString() : bytes;
    };
  } else if (children.length > 0 && offsets) {
    const child = column.getChildAt(0)!;
    const items =
      child.nullCount === 0 && child.type.ArrayType === Uint16Array ? child.toArray() : plainValues(child);
    valueAt = (row) => items.slice(Number(offsets[row]), Number(offsets[row + 1]));
  } else if (children.length > 0 && "listSize" in data.type) {
    const items = plainValues(column.getChildAt(0)!);
    valueAt = (row) => items.slice(row * data.stride, (row + 1) * data.stride);
  } else if (children.length > 0) {
    valueAt = zip(children, (index) => column.getChildAt(index)!);
  }
  return Array.from({ length: column.length }, (_, row) => (data.getValid(row) ? valueAt(row) : null));
}

function zip(
  fields: { name: string }[],
  columnAt: (index: number) => Column,
): (row: number) => Record<string, unknown> {
  const columns = fields.map(({ name }, index) => ({ name, values: plainValues(columnAt(index)) }));
  return (row) => {
    const record: Record<string, unknown> = {};
    for (const { name, values } of columns) record[name] = values[row];
    return record;
  };
}

/**
 * A batch as plain objects, several times faster than Arrow's row proxies. Integers that a number holds
 * exactly become numbers, and a list of uint16 stays a typed array.
 */
export function recordsOf(batch: RecordBatch): Record<string, unknown>[] {
  const recordAt = zip(batch.schema.fields, (index) => batch.getChildAt(index)!);
  return Array.from({ length: batch.numRows }, (_, row) => recordAt(row));
}
