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
  type ManifestConfig,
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
import { CARD_FILE, type Contents, inMemory, type Release, releaseTitle } from "./release.ts";

export interface ReleaseOptions extends Omit<VerifyOptions, "against">, CardOptions {
  folder: string;
  /** Default: all. Others that were published before stay. */
  configs?: readonly string[];
  /** Says that you may pass on the imported rows, whose licence is not ours. */
  allowImported?: boolean;
}

const MAX_FAULTS_SHOWN = 5;

function chooseConfigs(whole: Manifest, { folder, configs, allowImported }: ReleaseOptions): string[] {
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
  const chosen = known.filter((name) => configs?.includes(name) ?? true);
  const imported = chosen.filter((name) => whole.configs[name]!.imported);
  if (imported.length > 0 && !allowImported) {
    throw new InputError(
      `These configs hold imported data or rows from files, whose licence is not ours: ${imported.join(", ")}. ` +
        "If you may share it, add --allow-imported. Or choose other configs with --config.",
    );
  }
  return chosen;
}

/** A manifest of just what goes up, so that a download of the repository passes `verify`. */
function publishedManifest(whole: Manifest, names: readonly string[]): Manifest {
  const chosen = Object.entries(whole.configs).filter(([name]) => names.includes(name));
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

const shardsOf = (configs: Record<string, ManifestConfig>) =>
  manifestEntries({ configs }).flatMap(({ entry }) => entry.files);

/** The manifest comes last. */
async function contentsOf(manifest: Manifest, options: ReleaseOptions): Promise<Contents> {
  const { folder } = options;
  const hasImports = Object.values(manifest.configs).some(({ imported }) => imported);
  const license = options.license ?? (hasImports ? "other" : DEFAULT_LICENSE);
  const samples = await sampleEachSource(folder, manifest);
  const card = renderCard({ ...options, manifest, license, samples, catalog: await openCatalog(options) });
  const files = [
    ...shardsOf(manifest.configs).map(({ path, bytes, sha256 }) => ({
      path,
      bytes,
      sha256,
      source: join(folder, path),
    })),
    inMemory(TOKENIZER_FILE, await readFile(join(folder, TOKENIZER_FILE))),
    inMemory(CARD_FILE, card),
    inMemory(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`),
  ];
  return { title: releaseTitle(`${Object.keys(manifest.configs).length} config(s)`, files), files };
}

/** One manifest and one recipe describe a repository, so a config can stay only if the folder holds the same rows. */
function refuseLosses(
  others: string[],
  published: Manifest,
  whole: Manifest,
  { repo, folder }: ReleaseOptions,
): void {
  const digestOf = (name: string, manifest: Manifest): string =>
    shardsOf(publishedManifest(manifest, [name]).configs)
      .map(({ path, sha256 }) => path + sha256)
      .join();
  const lost = others.filter((name) => digestOf(name, published) !== digestOf(name, whole));
  if (lost.length === 0) return;
  throw new InputError(
    `${repo} holds ${lost.join(", ")}, which ${folder} lacks or has built otherwise. To keep them, build them in this folder ` +
      "and publish them too, or publish to another repository. To delete them, add --overwrite.",
  );
}

/** Verifies a folder, and lists what publishing it sends. */
export async function prepareRelease(options: ReleaseOptions): Promise<Release> {
  const { folder } = options;
  checkCardOptions(options);
  const whole = await readManifest(folder);
  const chosen = chooseConfigs(whole, options);
  const { ok, faults, faultCount } = await verifyDataset(folder, options);
  if (!ok) {
    const shown = faults.slice(0, MAX_FAULTS_SHOWN).map((fault) => `\n  ${describeDatasetFault(fault)}`);
    throw new FailureError(
      `${folder} fails verification with ${faultCount} fault(s), so nothing was published.${shown.join("")}`,
    );
  }

  const contents = await contentsOf(publishedManifest(whole, chosen), options);
  return {
    ...contents,
    async over(remote, overwrite) {
      const { data: published } = manifestSchema.safeParse(decodeCell(await remote(MANIFEST_FILE)));
      if (!published) return { ...contents, earlier: new Map() };
      const earlier = new Map<string, string | undefined>([
        [MANIFEST_FILE, undefined],
        [TOKENIZER_FILE, published.tokenizer.sha256],
        ...shardsOf(published.configs).map(({ path, sha256 }) => [path, sha256] as const),
      ]);
      const others = overwrite ? [] : Object.keys(published.configs).filter((name) => !chosen.includes(name));
      if (others.length === 0) return { ...contents, earlier };
      refuseLosses(others, published, whole, options);
      return { ...(await contentsOf(publishedManifest(whole, [...chosen, ...others]), options)), earlier };
    },
    async checkUnchanged() {
      if (JSON.stringify(await readManifest(folder)) === JSON.stringify(whole)) return;
      throw new FailureError(
        `${folder} was rebuilt meanwhile, so nothing was published. Run the command again.`,
      );
    },
  };
}
