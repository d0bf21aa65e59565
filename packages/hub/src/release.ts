import { createHash } from "node:crypto";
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
  readManifest,
  readRows,
  TOKENIZER_FILE,
  verifyDataset,
  type VerifyOptions,
} from "@crosstrain/dataset";
import { renderCard } from "./card.ts";

export const CARD_FILE = "README.md";

export interface ReleaseOptions extends Omit<VerifyOptions, "against"> {
  folder: string;
  /** `OWNER/NAME`. */
  repo: string;
  /** Default: all. */
  configs?: readonly string[];
  /** Says that you may pass on the imported rows, whose licence is not ours. */
  allowImported?: boolean;
  /** The Hub's id for it. Default `apache-2.0`, or `other` with imported rows. */
  license?: string;
}

/** Shards stay on disk until they are sent. */
export type ReleaseFile = { path: string; bytes: number; sha256: string } & (
  { source: string } | { content: Buffer }
);

/** Everything that goes up. */
export interface Release {
  title: string;
  files: ReleaseFile[];
  /** Throws if the folder was rebuilt after it was verified. */
  checkUnchanged(): Promise<void>;
}

const REPO_NAME = /^\w(?:[\w.-]{0,94}\w)?\/\w(?:[\w.-]{0,94}\w)?$/;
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

function inMemory(path: string, content: Buffer): ReleaseFile {
  return { path, content, bytes: content.length, sha256: createHash("sha256").update(content).digest("hex") };
}

/** Verifies a folder, and lists what publishing it sends. The manifest comes last. */
export async function prepareRelease(options: ReleaseOptions): Promise<Release> {
  const { folder, repo } = options;
  if (!REPO_NAME.test(repo) || /--|\.\.|\.git$/.test(repo)) {
    throw new InputError(
      `${quote(repo)} is not a repository's name. Give OWNER/NAME, in letters, digits, -, _ and dots.`,
    );
  }
  const whole = await readManifest(folder);
  const manifest = publishedManifest(whole, options);
  const license =
    options.license ??
    (Object.values(manifest.configs).some(({ imported }) => imported) ? "other" : "apache-2.0");
  if (!/^[a-z0-9][a-z0-9.-]*$/.test(license)) {
    throw new InputError(
      `${quote(license)} is not a licence id of the Hub. Give one such as mit or cc-by-4.0.`,
    );
  }
  const { ok, faults, faultCount } = await verifyDataset(folder, options);
  if (!ok) {
    const shown = faults.slice(0, MAX_FAULTS_SHOWN).map((fault) => `\n  ${describeDatasetFault(fault)}`);
    throw new FailureError(
      `${folder} fails verification with ${faultCount} fault(s), so nothing was published.${shown.join("")}`,
    );
  }

  const card = renderCard({ repo, manifest, license, samples: await sampleEachSource(folder, manifest) });
  const shards = manifestEntries(manifest).flatMap(({ entry }) => entry.files);
  const files = [
    ...shards.map(({ path, bytes, sha256 }) => ({ path, bytes, sha256, source: join(folder, path) })),
    inMemory(TOKENIZER_FILE, await readFile(join(folder, TOKENIZER_FILE))),
    inMemory(CARD_FILE, Buffer.from(card)),
    inMemory(MANIFEST_FILE, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`)),
  ];
  const fingerprint = createHash("sha256")
    .update(files.map(({ sha256 }) => sha256).join())
    .digest("hex");
  return {
    title: `Publish ${Object.keys(manifest.configs).length} config(s) with crosstrain (${fingerprint.slice(0, 12)})`,
    files,
    async checkUnchanged() {
      if (JSON.stringify(await readManifest(folder)) === JSON.stringify(whole)) return;
      throw new FailureError(
        `${folder} was rebuilt meanwhile, so nothing was published. Run the command again.`,
      );
    },
  };
}
