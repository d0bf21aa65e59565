import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, SPLITS } from "@crosstrain/core";
import { productVersion, withFolderLock, writeAtomic } from "@crosstrain/files";
import { openCatalog } from "@crosstrain/plugins";
import { mayLeak } from "./held-out.ts";
import {
  DATASET_FORMAT_VERSION,
  type Manifest,
  MANIFEST_FILE,
  type ManifestConfig,
  manifestEntries,
  manifestSchema,
  type ManifestSplit,
  sourcesOf,
  TOKENIZER_FILE,
} from "./manifest.ts";
import { findOverlaps } from "./overlaps.ts";
import { planRecipe, type RecipeOptions } from "./plan-recipe.ts";
import type { Part, Plan } from "./plan.ts";
import { readManifest } from "./read-manifest.ts";
import { type JobOptions, runJobs, threadsFor, type WorkOptions } from "./run-jobs.ts";
import { groupSplits, rowsIn } from "./split-groups.ts";
import { discardStaging, openStaging, stagedPath, swapIn } from "./staging.ts";
import { tokenizerJson } from "./tokenizer.ts";
import type { WriteJob } from "./write-split.ts";

export interface BuildOptions extends RecipeOptions, WorkOptions {
  /** A dataset already there is replaced. Other files stay. */
  out: string;
  /** For a caller that searches for leaks itself. @internal */
  keepsLeaks?: boolean;
}

type Written = Map<WriteJob, ManifestSplit | undefined>;

/** Rows that are handed over cannot cross to a worker. */
const isLocal = ({ parts }: WriteJob): boolean => parts.some(({ type }) => type === "given");

async function writeAll(jobs: WriteJob[], written: Written, options: JobOptions): Promise<void> {
  for (const local of [false, true]) {
    const own = jobs.filter((job) => isLocal(job) === local);
    if (own.length === 0) continue;
    const settings = { ...options, workers: local ? 1 : options.workers, label: "building" };
    const groups = local ? own.map((job) => [job]) : groupSplits(own, threadsFor(rowsIn(own), settings));
    const work = groups.map((job) => ({ job, rows: rowsIn(job) }));
    const results = await runJobs("writeSplits", work, settings);
    groups.forEach((group, at) => group.forEach((job, index) => written.set(job, results[at]![index])));
  }
}

function configsOf(plan: Plan, jobs: WriteJob[], written: Written): Map<string, ManifestConfig> {
  const configs = new Map<string, ManifestConfig>();
  for (const job of jobs) {
    const { kind, imported, hasHorizon, credits } = plan.configs[job.config]!;
    const entry = written.get(job);
    const splits = { ...configs.get(job.config)?.splits, [job.split]: entry };
    if (entry) configs.set(job.config, { kind, imported, hasHorizon, credits, splits });
  }
  return configs;
}

function sourcesIn(part: Part): string[] {
  return part.type === "copy"
    ? part.entry.parts.map(({ source }) => source)
    : part.type === "given"
      ? []
      : [part.id];
}

async function stageConfigs(plan: Plan, out: string, options: JobOptions): Promise<Manifest["configs"]> {
  const { seed, formats, shardRows, vocabulary, excluded, excludedPrompts } = plan;
  const shared = { seed, formats, shardRows, vocabulary, excluded, out };
  const jobs = Object.entries(plan.configs).flatMap(([config, { kind, imported, hasHorizon, splits }]) =>
    SPLITS.flatMap((split): WriteJob[] => {
      const parts = splits[split];
      if (!parts) return [];
      const job = { ...shared, config, kind, imported, hasHorizon, split, parts };
      return [isLocal(job) ? { ...job, excludedPrompts } : job];
    }),
  );
  const sources = jobs.flatMap(({ parts }) => parts.flatMap(sourcesIn));
  const seeksLeaks = !plan.keepsLeaks && mayLeak(Object.values(plan.configs), sources);
  // Train then waits for the held-out splits, whose problems it must leave out.
  const later = jobs.filter(({ split }) => seeksLeaks && split === "train");
  const written: Written = new Map();
  await writeAll(
    jobs.filter((job) => !later.includes(job)),
    written,
    options,
  );
  const heldOut = manifestEntries({ configs: Object.fromEntries(configsOf(plan, jobs, written)) });
  for (const job of later) job.heldOut = heldOut;
  await writeAll(later, written, options);

  const configs = configsOf(plan, jobs, written);
  const empty = jobs.find((job) => !configs.has(job.config));
  if (empty)
    throw new InputError(
      `${empty.parts[0]!.origin} has no problem of that level. Remove the config, or its level.`,
    );
  return Object.fromEntries(configs);
}

async function stageDataset(plan: Plan, out: string, options: JobOptions): Promise<Manifest> {
  const configs = await stageConfigs(plan, out, options);
  for (const [entry, overlaps] of await findOverlaps(
    { configs },
    (path) => stagedPath(out, path),
    options.catalog,
  ))
    entry.overlaps = overlaps;
  const tokenizer = tokenizerJson(plan.vocabulary);
  await writeAtomic(stagedPath(out, TOKENIZER_FILE), tokenizer);
  const { seed, scale, formats, recipe } = plan;
  const plugins = options.catalog.pluginsFor(sourcesOf(Object.values(configs)));
  const manifest = {
    formatVersion: DATASET_FORMAT_VERSION,
    generator: `crosstrain ${productVersion()}`,
    seed,
    scale,
    formats,
    recipe,
    plugins: plugins.length > 0 ? plugins : undefined,
    tokenizer: { size: plan.vocabulary.length, sha256: createHash("sha256").update(tokenizer).digest("hex") },
    configs,
  };
  return manifestSchema.parse(JSON.parse(JSON.stringify(manifest)));
}

async function previousManifest(out: string): Promise<Manifest | undefined> {
  if (!existsSync(join(out, MANIFEST_FILE))) return undefined;
  return readManifest(out).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${out} has a ${MANIFEST_FILE} that cannot be replaced. Move it, or choose another --out. ${error.message}`,
    );
  });
}

/** Replaces a folder's dataset with the plan's, whole or not at all. The plan may depend on what is there now. */
export async function writeDataset(
  out: string,
  options: WorkOptions,
  planFrom: (previous?: Manifest) => Promise<Plan>,
): Promise<Manifest> {
  const catalog = await openCatalog(options);
  return withFolderLock(
    out,
    async () => {
      openStaging(out);
      try {
        const previous = await previousManifest(out);
        const manifest = await stageDataset(await planFrom(previous), out, { ...options, catalog });
        await swapIn(out, manifest, previous);
        return manifest;
      } finally {
        discardStaging(out);
      }
    },
    { writesAlone: true },
  );
}

/** Builds a recipe. The same recipe and seed give the same bytes. */
export async function buildDataset(options: BuildOptions): Promise<Manifest> {
  const { catalog, ...plan } = await planRecipe(options);
  return writeDataset(options.out, { ...options, catalog, tasks: undefined }, async () => ({
    ...plan,
    keepsLeaks: options.keepsLeaks,
  }));
}
