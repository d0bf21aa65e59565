import { join } from "node:path";
import { InputError, type Split } from "@crosstrain/core";
import { type DatasetRow, misfitColumn, type RowKind, rowType } from "./columns.ts";
import { CODECS } from "./formats.ts";
import { DATASET_FORMATS, type ManifestShard, type ManifestSplit } from "./manifest.ts";
import { findConfig, readManifest } from "./read-manifest.ts";

/** Says where a file that a manifest lists is now. */
export type Locate = (path: string) => string;

export async function* readShard(
  kind: RowKind,
  shard: ManifestShard,
  locate: Locate,
): AsyncGenerator<DatasetRow> {
  const file = locate(shard.path);
  let rows = 0;
  for await (const row of CODECS[shard.format].read(file, kind)) {
    const misfit = misfitColumn(rowType(kind, "horizon" in Object(row)), row);
    if (misfit) throw new InputError(`${file}: the column ${misfit} is missing or of another type.`);
    rows++;
    yield row as DatasetRow;
  }
  if (rows !== shard.rows)
    throw new InputError(`${file}: has ${rows} rows, and the manifest says ${shard.rows}.`);
}

/** A split's shards in its quickest format. */
export function quickestShards({ files }: ManifestSplit): ManifestShard[] {
  const quickest = DATASET_FORMATS.find((format) => files.some((file) => file.format === format));
  return files.filter(({ format }) => format === quickest);
}

export async function* readSplit(
  kind: RowKind,
  entry: ManifestSplit,
  locate: Locate,
): AsyncGenerator<DatasetRow> {
  for (const shard of quickestShards(entry)) yield* readShard(kind, shard, locate);
}

/** Streams one split of a dataset folder, whatever its formats. */
export async function* readRows(
  folder: string,
  { config, split }: { config?: string; split: Split },
): AsyncGenerator<DatasetRow> {
  const { kind, splits } = findConfig(await readManifest(folder), config);
  const entry = splits[split];
  if (!entry) {
    throw new InputError(
      `${folder}: ${config ?? "the config"} has no ${split} split. Use one of: ${Object.keys(splits).join(", ")}.`,
    );
  }
  yield* readSplit(kind, entry, (path) => join(folder, path));
}
