import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { FailureError, InputError, quote } from "@crosstrain/core";
import {
  type DatasetRow,
  describeDatasetFault,
  isProblemRow,
  type Manifest,
  MANIFEST_FILE,
  manifestEntries,
  manifestSchema,
  readManifest,
  readRows,
  TOKENIZER_FILE,
  verifyDataset,
  type VerifyOptions,
} from "@crosstrain/dataset";
import { decodeCell } from "@crosstrain/files";
import { openCatalog } from "@crosstrain/plugins";
import { type CardOptions, checkCardOptions, DEFAULT_LICENSE } from "./card-credit.ts";
import { renderCard } from "./card.ts";
import { CARD_FILE, inMemory, type Release, releaseTitle } from "./release.ts";

export interface ReleaseOptions extends Omit<VerifyOptions, "against">, CardOptions {
  folder: string;
  /** Default: all. */
  configs?: readonly string[];
  /** Says that you may pass on the imported rows, whose licence is not ours. */
  allowImported?: boolean;
}

const MAX_FAULTS_SHOWN = 5;

/** A manifest of just what goes up, so that a download of the repository passes `verify`. */
function publishedManifest(whole: Manifest, { folder, configs, allowImported }: ReleaseOptions): Manifest {
  const known = Object.keys(whole.configs);
  const unknown = configs?.find((name) => !known.includes(name));
  if (unknown !== undefined || configs?.length === 0) {
    throw new InputError(
      `${folder} has no config ${quote(unknown ?? "")}. Choose from: ${known.join(", ")}.`,
    );
  }
  if (!whole.formats.includes("parquet")) {
    throw new InputError(
      `${folder} has no Parquet files. Build it again with parquet among the --format list.`,
    );
  }
  const chosen = Object.entries(whole.configs).filter(([name]) => configs?.includes(name) ?? true);
  const imported = chosen.filter(([, config]) => config.imported).map(([name]) => name);
  if (imported.length > 0 && !allowImported) {
    throw new InputError(
      `These configs hold imported data, whose licence is not ours: ${imported.join(", ")}. ` +
        "If you may share it, add --allow-imported. Or choose other configs with --config.",
    );
  }
  const manifest: Manifest = structuredClone({
    ...whole,
    formats: ["parquet"],
    configs: Object.fromEntries(chosen),
  });
  for (const { entry } of manifestEntries(manifest))
    entry.files = entry.files.filter(({ format }) => format === "parquet");
  return manifest;
}

async function sampleEachSource(folder: string, manifest: Manifest): Promise<DatasetRow[]> {
  const samples = new Map<string, DatasetRow>();
  for (const { name, split, entry } of manifestEntries(manifest)) {
    const isCovered = (): boolean => entry.parts.every(({ source }) => samples.has(source));
    if (isCovered()) continue;
    for await (const row of readRows(folder, { config: name, split })) {
      const source = isProblemRow(row) ? row.data_source : row.source;
      if (!samples.has(source)) samples.set(source, row);
      if (isCovered()) break;
    }
  }
  return [...samples.values()];
}

/** As the manifest in the repository lists them. */
const earlierPaths: Release["earlierPaths"] = async (remote) => {
  const { data: manifest } = manifestSchema.safeParse(decodeCell(await remote(MANIFEST_FILE)));
  if (!manifest) return [];
  const shards = manifestEntries(manifest).flatMap(({ entry }) => entry.files.map(({ path }) => path));
  return [MANIFEST_FILE, TOKENIZER_FILE, ...shards];
};

/** Verifies a folder, and lists what publishing it sends. The manifest comes last. */
export async function prepareRelease(options: ReleaseOptions): Promise<Release> {
  const { folder } = options;
  checkCardOptions(options);
  const whole = await readManifest(folder);
  const manifest = publishedManifest(whole, options);
  const license =
    options.license ??
    (Object.values(manifest.configs).some(({ imported }) => imported) ? "other" : DEFAULT_LICENSE);
  const { ok, faults, faultCount } = await verifyDataset(folder, options);
  if (!ok) {
    const shown = faults.slice(0, MAX_FAULTS_SHOWN).map((fault) => `\n  ${describeDatasetFault(fault)}`);
    throw new FailureError(
      `${folder} fails verification with ${faultCount} fault(s), so nothing was published.${shown.join("")}`,
    );
  }

  const samples = await sampleEachSource(folder, manifest);
  const card = renderCard({ ...options, manifest, license, samples, catalog: await openCatalog(options) });
  const shards = manifestEntries(manifest).flatMap(({ entry }) => entry.files);
  const files = [
    ...shards.map(({ path, bytes, sha256 }) => ({ path, bytes, sha256, source: join(folder, path) })),
    inMemory(TOKENIZER_FILE, await readFile(join(folder, TOKENIZER_FILE))),
    inMemory(CARD_FILE, card),
    inMemory(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`),
  ];
  return {
    title: releaseTitle(`${Object.keys(manifest.configs).length} config(s)`, files),
    files,
    earlierPaths,
    async checkUnchanged() {
      if (JSON.stringify(await readManifest(folder)) === JSON.stringify(whole)) return;
      throw new FailureError(
        `${folder} was rebuilt meanwhile, so nothing was published. Run the command again.`,
      );
    },
  };
}
