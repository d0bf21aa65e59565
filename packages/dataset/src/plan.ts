/** A recipe with nothing left to look up or check. Plain data, so that it can cross to a worker. */
import type { Level, RowLevel, Settings, Split } from "@crosstrain/core";
import type { ImportOptions } from "@crosstrain/importers";
import type { DatasetFormat, ManifestConfig, ManifestSplit } from "./manifest.ts";

export interface InputFile {
  /** As the recipe has it. Manifests use this, so that they are the same on every machine. */
  name: string;
  path: string;
}

export interface DrawnPart {
  type: "task" | "source";
  id: string;
  level: RowLevel;
  settings: Settings;
}

export interface ImportedPart {
  type: "import";
  id: string;
  files: InputFile[];
  level?: Level;
  options: ImportOptions;
}

export interface CopiedPart {
  type: "copy";
  folder: string;
  entry: ManifestSplit;
}

export type Part = (DrawnPart | ImportedPart | CopiedPart) & {
  /** Absent means all that the files hold. */
  rows?: number;
  /** The file, line and key that ask for these rows, to begin a message with. */
  origin: string;
};

export interface ConfigPlan extends Omit<ManifestConfig, "splits"> {
  /** A split's parts are interleaved. */
  splits: Partial<Record<Split, Part[]>>;
}

export interface Plan {
  recipe: Record<string, unknown>;
  seed: number;
  scale: number;
  formats: DatasetFormat[];
  shardRows: number;
  vocabulary: string[];
  /** Ids that may not stand in `train` or `validation`. */
  excluded: Set<string>;
  configs: Record<string, ConfigPlan>;
}
