import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, quote, type Split } from "@crosstrain/core";
import {
  buildDataset,
  type DatasetFormat,
  type Manifest,
  MANIFEST_FILE,
  type ManifestSplit,
  readManifest,
  TOKENIZER_FILE,
} from "@crosstrain/dataset";
import { type Complain, readYaml, sha256OfFile, withFolderLock } from "@crosstrain/files";
import { fingerprint } from "../plan/fingerprint.ts";
import type { DataUse } from "./requests.ts";

const BUILD_WAIT_SECONDS = 3600;

/** The dataset that a study reads. */
export class StudyDataset {
  readonly tokenizerFile: string;
  private readonly used = new Set<ManifestSplit>();

  constructor(
    readonly folder: string,
    readonly manifest: Manifest,
    private readonly builtByStudy: boolean,
  ) {
    this.tokenizerFile = join(folder, TOKENIZER_FILE);
  }

  /** Finds a split that a study file names. Undefined only for an optional one. */
  require({ key, config, split, holds, optional }: DataUse, complain: Complain): ManifestSplit | undefined {
    const kind = holds === "corpus" ? "corpus" : "problems";
    const fitting = Object.keys(this.manifest.configs).filter(
      (name) => this.manifest.configs[name]!.kind === kind,
    );
    if (!fitting.includes(config)) {
      const choice = fitting.length > 0 ? `Use one of: ${fitting.join(", ")}.` : "Add one to the recipe.";
      const noun = holds === "corpus" ? "corpus" : "config of problems";
      throw complain(key, `names ${quote(config)}, and the dataset has no such ${noun}. ${choice}`);
    }
    const entry = this.split(config, split);
    if (entry) this.used.add(entry);
    if (entry || optional) return entry;
    throw complain(
      key,
      `needs ${split} rows of ${config}, and the dataset has none. Add them to the recipe.`,
    );
  }

  split(config: string, split: Split): ManifestSplit | undefined {
    const entry = this.manifest.configs[config]?.splits[split];
    return entry?.rows ? entry : undefined;
  }

  /** Empty for a split that the dataset lacks. */
  files(config: string, split: Split, format: DatasetFormat): string[] {
    const entry = this.split(config, split);
    if (entry && !this.manifest.formats.includes(format)) {
      throw new InputError(`${this.folder} has no ${format} files. Build it with --format ${format}.`);
    }
    return (entry?.files ?? [])
      .filter((file) => file.format === format)
      .map(({ path }) => join(this.folder, path));
  }

  /** Stage ids trust the manifest's hashes, so the files that the stages read must match them. */
  async checkUsedFiles(): Promise<void> {
    const files = [...this.used].flatMap((entry) => entry.files);
    for (const { path, sha256 } of [{ path: TOKENIZER_FILE, ...this.manifest.tokenizer }, ...files]) {
      const file = join(this.folder, path);
      if (existsSync(file) && (await sha256OfFile(file)) === sha256) continue;
      const fix = this.builtByStudy ? `Delete ${this.folder} and run again.` : "Build the dataset again.";
      throw new InputError(`${file} is missing or has changed since it was built. ${fix}`);
    }
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Changes with the recipe, and with any file or dataset that the recipe names. */
async function recipeFingerprint(recipeFile: string): Promise<string> {
  const { value } = await readYaml(recipeFile);
  const named = stringsIn(value)
    .map((text) => resolve(dirname(recipeFile), text))
    .flatMap((path) => [path, join(path, MANIFEST_FILE)])
    .filter((path) => existsSync(path) && statSync(path).isFile());
  const hashes: string[] = [];
  for (const file of named) hashes.push(await sha256OfFile(file));
  // The order of a recipe's keys can decide the order of its rows, so it counts here.
  return fingerprint([JSON.stringify(value), hashes]);
}

/** Opens a dataset folder as it is, or builds a recipe under `out` unless an earlier run has. */
export async function openDataset(
  dataPath: string,
  { out, onNotice }: { out: string; onNotice: (message: string) => void },
): Promise<StudyDataset> {
  if (statSync(dataPath).isDirectory())
    return new StudyDataset(dataPath, await readManifest(dataPath), false);
  const home = join(out, "data");
  const folder = join(home, await recipeFingerprint(dataPath));
  const buildIfMissing = async (): Promise<void> => {
    if (existsSync(join(folder, MANIFEST_FILE))) return;
    onNotice(`Building ${dataPath}`);
    await buildDataset({ recipe: dataPath, out: folder });
  };
  await withFolderLock(home, buildIfMissing, { waitSeconds: BUILD_WAIT_SECONDS });
  return new StudyDataset(folder, await readManifest(folder), true);
}
