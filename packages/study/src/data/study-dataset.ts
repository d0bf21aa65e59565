import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, quote, type Split } from "@crosstrain/core";
import { type DatasetFormat, type Manifest, type ManifestSplit, TOKENIZER_FILE } from "@crosstrain/dataset";
import type { Complain } from "@crosstrain/files";
import { digestOf } from "../plan/file-digest.ts";
import { configNameOf } from "./generated-tasks.ts";
import type { DataUse } from "./requests.ts";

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
    if (!fitting.includes(configNameOf(config))) {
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

  has(config: string): boolean {
    return Object.hasOwn(this.manifest.configs, configNameOf(config));
  }

  split(config: string, split: Split): ManifestSplit | undefined {
    const entry = this.manifest.configs[configNameOf(config)]?.splits[split];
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
      if (existsSync(file) && (await digestOf(file)) === sha256) continue;
      const fix = this.builtByStudy ? `Delete ${this.folder} and run again.` : "Build the dataset again.";
      throw new InputError(`${file} is missing or has changed since it was built. ${fix}`);
    }
  }
}
