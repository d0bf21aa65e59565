export type { BenchmarkFiles, BenchmarkMatch, BenchmarkOverlap } from "./against.ts";
export { buildDataset, type BuildOptions } from "./build.ts";
export { type DatasetRow, isProblemRow, type RowKind } from "./columns.ts";
export { type DatasetFault, describeDatasetFault, describeFaultGroup, type FaultGroup } from "./faults.ts";
export { fileRow, isFileSource, isUnscoredSource } from "./file-rows.ts";
export { type CardConfig, cardConfigs } from "./folder-card.ts";
export { writeArrow, writeParquet } from "./formats.ts";
export { importDataset, type ImportDatasetOptions } from "./import-dataset.ts";
export {
  DATASET_FORMAT_VERSION,
  DATASET_FORMATS,
  type DatasetFormat,
  type LengthStatistics,
  type Manifest,
  MANIFEST_FILE,
  type ManifestConfig,
  manifestEntries,
  type ManifestEntry,
  type ManifestPart,
  manifestSchema,
  type ManifestShard,
  type ManifestSplit,
  pluginsOf,
  rowLevelSchema,
  sourcesOf,
  TOKENIZER_FILE,
} from "./manifest.ts";
export { idsOf } from "./overlaps.ts";
export { readManifest } from "./read-manifest.ts";
export { readRows } from "./read-rows.ts";
export { difficultySchema, type Recipe } from "./recipe-schema.ts";
export { sampleRows, type SampleOptions } from "@crosstrain/catalog";
export { type Verification, verifyDataset, type VerifyOptions } from "./verify.ts";
export { importWarnings } from "./warnings.ts";
export { type GivenConfig, writeRows, type WriteRowsOptions } from "./write-rows.ts";
