import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Catalog } from "@crosstrain/catalog";
import { FailureError, InputError } from "@crosstrain/core";
import { explainSystemError, readRecordBatches } from "@crosstrain/files";
import type { RecordBatch } from "apache-arrow";
import { checkRow, RowFault } from "./check-row.ts";
import { type DatasetRow, isProblemRow, toRecordBatch } from "./columns.ts";
import { type Chunks, CODECS } from "./formats.ts";
import type { ManifestShard, ManifestSplit } from "./manifest.ts";
import type { Plan } from "./plan.ts";
import { type ImportNotes, type SplitPlan, splitRows } from "./split-rows.ts";
import { SplitStatistics } from "./split-statistics.ts";
import { stagedPath } from "./staging.ts";
import { describeNote } from "./warnings.ts";

export interface WriteJob extends SplitPlan, Pick<Plan, "formats" | "shardRows"> {
  out: string;
  config: string;
}

export interface JobContext {
  catalog: Catalog;
  /** Reports rows done. Throws once another job has failed. */
  advance(rows: number): void;
}

const BATCH_ROWS = 1024;

async function writeFile(
  file: string,
  chunks: Chunks,
  out: string,
): Promise<Pick<ManifestShard, "bytes" | "sha256">> {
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

/** Numbers and rechecks each row, so that nothing is written that `verify` would refuse. */
async function* checkedRows(
  job: WriteJob,
  catalog: Catalog,
  statistics: SplitStatistics,
  notes: ImportNotes,
): AsyncGenerator<DatasetRow> {
  const check = { split: job.split, imported: job.imported, catalog };
  for await (const made of splitRows(job, catalog, notes)) {
    const index = statistics.rows;
    if (isProblemRow(made.row)) made.row.extra_info.index = index;
    try {
      statistics.add(made, checkRow(made.row, index, check));
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      throw new FailureError(
        `Row ${index} of ${job.config}/${job.split} failed its own check: ${error.message}.`,
      );
    }
    yield made.row;
  }
}

/** Writes one split to the staging folder. It depends on nothing but the job, so any worker gives the same bytes. */
export async function writeSplit(
  job: WriteJob,
  { catalog, advance }: JobContext,
): Promise<ManifestSplit | undefined> {
  const { out, config, split, kind } = job;
  const statistics = new SplitStatistics({ seed: job.seed, split, catalog });
  const notes: ImportNotes = {
    skipped: { count: 0, first: [], reasons: {} },
    correctedLabels: { count: 0, first: [] },
  };
  const rows = checkedRows(job, catalog, statistics, notes);
  let next = await rows.next();
  if (next.done) {
    if (job.parts.some((part) => part.type === "import" && part.level)) return undefined;
    const [first] = notes.skipped.first;
    const cause = first
      ? ` All ${notes.skipped.count} problem(s) were skipped. The first: ${describeNote(first)}`
      : "";
    throw new InputError(`${job.parts[0]!.origin} yields no rows.${cause}`);
  }

  const shardSizes: number[] = [];
  async function* shardBatches(): AsyncGenerator<RecordBatch> {
    let size = 0;
    while (!next.done && size < job.shardRows) {
      const batch: DatasetRow[] = [];
      const wanted = Math.min(BATCH_ROWS, job.shardRows - size);
      for (; !next.done && batch.length < wanted; next = await rows.next()) batch.push(next.value);
      size += batch.length;
      advance(batch.length);
      yield toRecordBatch(kind, batch);
    }
    shardSizes.push(size);
  }

  // An imported split's length, and so its shards' names, are known only at its end.
  const spoolOf = (shard: number): string => stagedPath(out, `${config}/${split}-${shard}`);
  const spools = [];
  while (!next.done)
    spools.push(await writeFile(spoolOf(spools.length), CODECS.arrow.write(shardBatches(), kind), out));

  const files: ManifestShard[] = [];
  const numeral = (value: number): string => String(value).padStart(5, "0");
  for (const [shard, spool] of spools.entries()) {
    const stem = `${config}/${split}-${numeral(shard)}-of-${numeral(spools.length)}`;
    for (const format of job.formats) {
      const path = `${stem}.${format}`;
      const written =
        format === "arrow"
          ? spool
          : await writeFile(
              stagedPath(out, path),
              CODECS[format].write(readRecordBatches(spoolOf(shard)), kind),
              out,
            );
      files.push({ path, format, rows: shardSizes[shard]!, ...written });
    }
    await (job.formats.includes("arrow")
      ? rename(spoolOf(shard), stagedPath(out, `${stem}.arrow`))
      : rm(spoolOf(shard)));
  }
  return { ...statistics.summary(), files, overlaps: { count: 0, first: [], samePrompt: 0 }, ...notes };
}
