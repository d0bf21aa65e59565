import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { sha256OfFile } from "@crosstrain/files";
import { openCatalog } from "@crosstrain/plugins";
import { type BenchmarkFiles, type BenchmarkOverlap, findBenchmarkOverlaps } from "./against.ts";
import { type DatasetFault, type FaultGroup, FaultGroups } from "./faults.ts";
import {
  type Manifest,
  MANIFEST_FILE,
  manifestEntries,
  pluginsOf,
  shardPath,
  TOKENIZER_FILE,
} from "./manifest.ts";
import { findOverlaps } from "./overlaps.ts";
import { readManifest } from "./read-manifest.ts";
import { runJobs, type WorkOptions } from "./run-jobs.ts";
import { readVocabulary } from "./tokenizer.ts";
import { leakFaults } from "./verify-leaks.ts";
import { describeOverlaps, describeRepeats } from "./warnings.ts";

const MAX_LEAKS_LISTED = 20;

export interface VerifyOptions extends WorkOptions {
  /** Benchmarks to look for in the training splits. */
  against?: BenchmarkFiles;
}

export interface Verification {
  /** No fault, and no benchmark problem in a training split. */
  ok: boolean;
  /** Each counted once, though it is checked in every format. */
  rows: number;
  files: number;
  /** The first twenty of each split and format. */
  faults: DatasetFault[];
  faultCount: number;
  /** Each kind of fault once, with how often it stands in the whole dataset. */
  faultGroups: FaultGroup[];
  /** Repeats and overlaps that imported rows brought with them. */
  warnings: string[];
  against: BenchmarkOverlap[];
}

async function tokenizerFaults(folder: string, { tokenizer }: Manifest): Promise<DatasetFault[]> {
  const file = join(folder, TOKENIZER_FILE);
  if (existsSync(file) && (await sha256OfFile(file)) === tokenizer.sha256) return [];
  return [
    {
      kind: "file",
      file: TOKENIZER_FILE,
      message: existsSync(file) ? "changed: its SHA-256 is not the manifest's" : "missing",
    },
  ];
}

/** A loader that globs for a split would take in an unlisted shard, unchecked. */
async function listingFaults(folder: string, manifest: Manifest): Promise<DatasetFault[]> {
  const places = manifestEntries(manifest);
  const listed = new Set(places.flatMap(({ entry }) => entry.files.map(({ path }) => path)));
  const faults: DatasetFault[] = [];
  for (const config of Object.keys(manifest.configs).filter((name) => existsSync(join(folder, name)))) {
    for (const file of (await readdir(join(folder, config))).map((name) => `${config}/${name}`)) {
      if (shardPath.safeParse(file).success && !listed.has(file)) {
        faults.push({ kind: "file", file, message: "named like a shard, but the manifest does not list it" });
      }
    }
  }
  for (const { name, split, entry } of places) {
    for (const format of manifest.formats.filter(
      (wanted) => !entry.files.some((file) => file.format === wanted),
    )) {
      faults.push({
        kind: "file",
        file: MANIFEST_FILE,
        message: `lists no ${format} file for ${name}/${split}`,
      });
    }
  }
  return faults;
}

/** Rechecks a dataset folder: hashes, every row of every format from its text, duplicates and leaks. */
export async function verifyDataset(folder: string, options: VerifyOptions = {}): Promise<Verification> {
  const manifest = await readManifest(folder);
  const catalog = await openCatalog(options);
  catalog.requirePlugins(pluginsOf(manifest), `The dataset ${folder}`);
  const places = manifestEntries(manifest);
  const locate = (path: string): string => join(folder, path);
  const tokenizer = await tokenizerFaults(folder, manifest);
  const vocabulary = tokenizer.length === 0 ? await readVocabulary(folder) : undefined;
  const jobs = places.flatMap(({ config: { kind, imported }, split, entry }) =>
    [...new Set(entry.files.map(({ format }) => format))].map((format) => ({
      job: { folder, kind, imported, split, format, entry, vocabulary },
      rows: entry.rows,
    })),
  );
  const verdicts = await runJobs("verifySplit", jobs, { ...options, catalog, label: "verifying" });
  const folderFaults = [...tokenizer, ...(await listingFaults(folder, manifest))];
  let faultCount = verdicts.reduce((sum, verdict) => sum + verdict.faultCount, folderFaults.length);
  const grouped = new FaultGroups();
  for (const fault of folderFaults) grouped.add(fault);
  for (const group of verdicts.flatMap(({ groups }) => groups)) grouped.merge(group);

  // The searches below trust the rows' ids, so they wait until those are known to be sound.
  const isSound = faultCount === 0;
  const leaks: DatasetFault[] = [];
  for await (const fault of isSound ? leakFaults(manifest, locate) : []) {
    grouped.add(fault);
    if (faultCount++ < MAX_LEAKS_LISTED) leaks.push(fault);
  }
  const overlaps = isSound ? await findOverlaps(manifest, locate, catalog) : undefined;
  const against =
    isSound && options.against ? await findBenchmarkOverlaps(manifest, locate, options.against, catalog) : [];
  const warnings = places.flatMap((place) => {
    const repeats = verdicts[jobs.findIndex(({ job }) => job.entry === place.entry)]?.repeats ?? 0;
    return [...describeRepeats(place, repeats), ...describeOverlaps(place, overlaps?.get(place.entry))];
  });
  return {
    ok: faultCount === 0 && against.every(({ matches }) => matches.length === 0),
    rows: places.reduce((sum, { entry }) => sum + entry.rows, 0),
    files: places.reduce((sum, { entry }) => sum + entry.files.length, 0),
    faults: [...folderFaults, ...verdicts.flatMap(({ faults }) => faults), ...leaks],
    faultCount,
    faultGroups: grouped.groups,
    warnings,
    against,
  };
}
