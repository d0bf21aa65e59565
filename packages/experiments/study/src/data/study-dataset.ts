import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DataUse } from "@crosstrain/backends";
import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import { InputError, quote, type Split, SPLITS } from "@crosstrain/core";
import {
  type DatasetFormat,
  type Manifest,
  type ManifestSplit,
  readRows,
  TOKENIZER_FILE,
} from "@crosstrain/dataset";
import { type Complain, digestOf } from "@crosstrain/files";
import { configNameOf } from "./generated-tasks.ts";
import type { StudySource } from "./study-source.ts";

const OUR_IDS = new Set([...DEFAULT_CATALOG.tasks, ...DEFAULT_CATALOG.sources].map(({ id }) => id));

/** The dataset that a study reads. */
export class StudyDataset {
  readonly tokenizerFile: string;

  constructor(
    readonly folder: string,
    readonly manifest: Manifest,
    private readonly builtByStudy: boolean,
  ) {
    this.tokenizerFile = join(folder, TOKENIZER_FILE);
  }

  /** Says why a name that a study file gives is not one of its configs of that kind. */
  refuse({ key, config, holds }: DataUse, complain: Complain): InputError {
    const kind = holds === "corpus" ? "corpus" : "problems";
    const fitting = Object.keys(this.manifest.configs).filter(
      (name) => this.manifest.configs[name]!.kind === kind,
    );
    const choice = fitting.length > 0 ? `Use one of: ${fitting.join(", ")}.` : "Add one to the recipe.";
    const noun = holds === "corpus" ? "corpus" : "config of problems";
    return complain(key, `names ${quote(config)}, and the dataset has no such ${noun}. ${choice}`);
  }

  source(name: string): StudySource {
    const config = configNameOf(name);
    const { kind, imported } = this.manifest.configs[config]!;
    const splits: StudySource["splits"] = {};
    for (const split of SPLITS) {
      const entry = this.split(name, split);
      if (!entry) continue;
      const { rows, sha256: hash, parts, lengths } = entry;
      const arrowFiles = this.manifest.formats.includes("arrow")
        ? this.files(name, split, "arrow")
        : undefined;
      splits[split] = {
        rows,
        hash,
        parts,
        lengths,
        arrowFiles,
        read: () => readRows(this.folder, { config, split }),
      };
    }
    const isOurs = Object.values(splits).every(({ parts }) =>
      parts.every(({ source }) => OUR_IDS.has(source)),
    );
    return { name, kind, origin: imported ? "imported" : isOurs ? "ours" : "generated", splits };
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
  async checkFiles(uses: readonly Pick<DataUse, "config" | "split">[]): Promise<void> {
    const files = [...new Set(uses.map(({ config, split }) => this.split(config, split)))].flatMap(
      (entry) => entry?.files ?? [],
    );
    for (const { path, sha256 } of [{ path: TOKENIZER_FILE, ...this.manifest.tokenizer }, ...files]) {
      const file = join(this.folder, path);
      if (existsSync(file) && (await digestOf(file)) === sha256) continue;
      const fix = this.builtByStudy ? `Delete ${this.folder} and run again.` : "Build the dataset again.";
      throw new InputError(`${file} is missing or has changed since it was built. ${fix}`);
    }
  }
}
