import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { DatasetFormat, Manifest } from "./manifest.ts";

export const CARD_FILE = "README.md";

const MARKER =
  "<!-- crosstrain rewrites this file with each build. Delete this line to keep your own edits. -->";
/** `datasets` reads one format from a folder. These come first that keep the columns' types. */
const PREFERRED: DatasetFormat[] = ["parquet", "arrow", "jsonl", "csv"];

export interface CardConfig {
  config_name: string;
  data_files: { split: string; path: string[] }[];
}

/** The `configs` of a dataset card, which tell Hugging Face's `datasets` the files of each config and split. */
export function cardConfigs({ configs, formats }: Manifest): CardConfig[] {
  const chosen = PREFERRED.find((format) => formats.includes(format));
  return Object.entries(configs).map(([name, { splits }]) => ({
    config_name: name,
    data_files: Object.entries(splits).map(([split, { files }]) => ({
      split,
      path: files.filter(({ format }) => format === chosen).map(({ path }) => path),
    })),
  }));
}

/** The card that lets `load_dataset(folder, config)` work, or undefined if the folder has a README of the user's. */
export function folderCard(folder: string, manifest: Manifest): string | undefined {
  const file = join(folder, CARD_FILE);
  const entry = lstatSync(file, { throwIfNoEntry: false });
  if (entry && !(entry.isFile() && readFileSync(file, "utf8").includes(MARKER))) return undefined;
  // Quoted, a config named `no` or `1_0` stays text for a YAML 1.1 reader.
  const style = { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 } as const;
  const use =
    "A crosstrain dataset. Load a config with `load_dataset(FOLDER, CONFIG)`. `manifest.json` describes each.";
  return `---\n${stringify({ configs: cardConfigs(manifest) }, style)}---\n${MARKER}\n\n${use}\n`;
}
