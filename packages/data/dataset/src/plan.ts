/** A recipe with nothing left to look up or check. All but a given part is plain data, and can cross to a worker. */
import type { Horizon, Level, RowLevel, Settings, Split } from "@crosstrain/core";
import type { ImportOptions } from "@crosstrain/importers";
import type { DatasetRow } from "./columns.ts";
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
  imported: boolean;
}

/** Rows that the main thread hands over, such as those of a user's file. */
export interface GivenPart {
  type: "given";
  open(): Iterable<DatasetRow> | AsyncIterable<DatasetRow>;
}

export type Part = (DrawnPart | ImportedPart | CopiedPart | GivenPart) & {
  /** Absent means all that the files hold. */
  rows?: number;
  /** Rows that are not generated are read in shuffled epochs, so that they never run out. */
  repeats?: boolean;
  /** Only in train. */
  horizon?: Horizon;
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
  /** The same problems, as they are sought in rows that have no such ids. */
  excludedPrompts?: string[];
  /** Train rows are written as they are, without a search for held-out problems. */
  keepsLeaks?: boolean;
  configs: Record<string, ConfigPlan>;
}
