import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Split } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import type { RecordBatch } from "apache-arrow";
import type { RowKind } from "./columns.ts";
import { type Chunks, CODECS } from "./formats.ts";
import type { DatasetFormat, ManifestShard } from "./manifest.ts";
import { stagedPath } from "./staging.ts";

export interface SplitPlace {
  out: string;
  config: string;
  split: Split;
  kind: RowKind;
  formats: DatasetFormat[];
}

type Written = Pick<ManifestShard, "bytes" | "sha256">;

async function writeFile(file: string, chunks: Chunks, out: string): Promise<Written> {
  const hash = createHash("sha256");
  const stream = createWriteStream(file, { flush: true, highWaterMark: 2 ** 22 });
  async function* hashed(): Chunks {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(hashed(), stream).catch((error: unknown) => {
    throw explainSystemError(error, out);
  });
  return { bytes: stream.bytesWritten, sha256: hash.digest("hex") };
}

/** One shard in one format, while it is written. */
class OpenFile {
  private readonly batches: WritableStreamDefaultWriter<RecordBatch>;
  private readonly written: Promise<Written>;

  constructor(
    readonly spool: string,
    readonly format: DatasetFormat,
    { kind, out }: SplitPlace,
  ) {
    const { readable, writable } = new TransformStream<RecordBatch, RecordBatch>();
    this.batches = writable.getWriter();
    this.written = writeFile(spool, CODECS[format].write(readable, kind), out);
    // Whoever writes or closes next hears of a failure.
    this.written.catch(() => undefined);
  }

  async write(batch: RecordBatch): Promise<void> {
    await Promise.race([this.batches.write(batch).catch(() => this.written), this.written]);
  }

  close(): Promise<Written> {
    this.batches.close().catch(() => undefined);
    return this.written;
  }
}

/** A split's shards in the staging folder, in every format at once. */
export class SplitFiles {
  rowsInShard = 0;
  private open: OpenFile[] = [];
  private readonly shards: (Omit<ManifestShard, "path"> & { spool: string })[][] = [];

  constructor(private readonly place: SplitPlace) {}

  async write(batch: RecordBatch): Promise<void> {
    const { out, config, split, formats } = this.place;
    if (this.open.length === 0) {
      const stem = `${config}/${split}-${this.shards.length}`;
      this.open = formats.map(
        (format) => new OpenFile(stagedPath(out, `${stem}.${format}`), format, this.place),
      );
    }
    this.rowsInShard += batch.numRows;
    for (const file of this.open) await file.write(batch);
  }

  async endShard(): Promise<void> {
    if (this.open.length === 0) return;
    const rows = this.rowsInShard;
    const closed = this.open.map(async (file) => ({
      spool: file.spool,
      format: file.format,
      rows,
      ...(await file.close()),
    }));
    this.shards.push(await Promise.all(closed));
    [this.open, this.rowsInShard] = [[], 0];
  }

  /** Names the shards. An imported split's length, which is in their names, is known only now. */
  async finish(): Promise<ManifestShard[]> {
    await this.endShard();
    const { out, config, split } = this.place;
    const numeral = (value: number): string => String(value).padStart(5, "0");
    const files: ManifestShard[] = [];
    for (const [index, shard] of this.shards.entries()) {
      for (const { spool, ...file } of shard) {
        const path = `${config}/${split}-${numeral(index)}-of-${numeral(this.shards.length)}.${file.format}`;
        await rename(spool, stagedPath(out, path));
        files.push({ path, ...file });
      }
    }
    return files;
  }

  /** After a failure: waits until nothing writes to the staging folder any more. */
  async abandon(): Promise<void> {
    await Promise.allSettled(this.open.map((file) => file.close()));
  }
}
