import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { FirstSeen, InputError, type Split } from "@crosstrain/core";
import { sha256OfFile } from "@crosstrain/files";
import { checkRow, type RowCheck, RowFault } from "./check-row.ts";
import type { RowKind } from "./columns.ts";
import { type DatasetFault, type FaultGroup, FaultGroups } from "./faults.ts";
import type { DatasetFormat, ManifestShard, ManifestSplit } from "./manifest.ts";
import { readShard } from "./read-rows.ts";
import { rowKey, SplitHash } from "./row-identity.ts";
import { encoderFor } from "./encode.ts";
import type { JobContext } from "./write-split.ts";

export interface VerifyJob {
  folder: string;
  kind: RowKind;
  imported: boolean;
  split: Split;
  format: DatasetFormat;
  entry: ManifestSplit;
  /** Absent when the tokenizer is itself damaged. */
  vocabulary?: string[];
}

export interface SplitVerdict {
  faults: DatasetFault[];
  faultCount: number;
  groups: FaultGroup[];
  repeats: number;
}

const MAX_FAULTS_PER_SPLIT = 20;
const PROGRESS_ROWS = 1024;

async function checkBytes(
  folder: string,
  { path, bytes, sha256 }: ManifestShard,
): Promise<string | undefined> {
  const file = join(folder, path);
  const { size } = await stat(file);
  if (size < bytes) return `cut short or rewritten: it has ${size} bytes, and the manifest says ${bytes}`;
  return (await sha256OfFile(file)) === sha256 ? undefined : "changed: its SHA-256 is not the manifest's";
}

/** Checks one split in one format. It reads on after a wrong hash, to name the rows that changed. */
export async function verifySplit(job: VerifyJob, { catalog, advance }: JobContext): Promise<SplitVerdict> {
  const { folder, entry, imported, split, vocabulary } = job;
  const verdict = { faults: [] as DatasetFault[], faultCount: 0, repeats: 0 };
  const grouped = new FaultGroups();
  const report = (fault: DatasetFault): void => {
    grouped.add(fault);
    if (verdict.faultCount++ < MAX_FAULTS_PER_SPLIT) verdict.faults.push(fault);
  };
  const check: RowCheck = { split, imported, catalog, encode: vocabulary && encoderFor(vocabulary) };
  const [seen, hash] = [new FirstSeen(), new SplitHash()];
  const shards = entry.files.filter(({ format }) => format === job.format);
  let start = 0;

  async function checkShard(shard: ManifestShard): Promise<void> {
    const file = shard.path;
    if (!existsSync(join(folder, file))) return report({ kind: "file", file, message: "missing" });
    const message = await checkBytes(folder, shard);
    if (message) report({ kind: "file", file, message });
    let row = 0;
    try {
      for await (const content of readShard(job.kind, shard, (path) => join(folder, path))) {
        hash.add(content);
        const earlier = seen.claim(rowKey(content), start + row);
        if (earlier !== undefined && imported) verdict.repeats++;
        else if (earlier !== undefined)
          report({ kind: "duplicate", file, row, message: `repeats row ${earlier} of this split` });
        try {
          checkRow(content, start + row, check);
        } catch (error) {
          if (!(error instanceof RowFault)) throw error;
          report({ kind: error.kind, file, row, message: error.message });
        }
        if (++row % PROGRESS_ROWS === 0) advance(PROGRESS_ROWS);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      report({
        kind: "file",
        file,
        row,
        message: error.message.replace(join(folder, file), "").replace(/^[:\d]* /, ""),
      });
    }
    advance(row % PROGRESS_ROWS);
  }

  for (const shard of shards) {
    await checkShard(shard);
    start += shard.rows;
  }
  if (verdict.faultCount === 0 && (start !== entry.rows || hash.digest() !== entry.sha256)) {
    report({
      kind: "file",
      file: shards[0]!.path,
      message: "its split does not hold the rows that the manifest counts and hashes",
    });
  }
  return { ...verdict, groups: grouped.groups };
}
