import type { Catalog } from "@crosstrain/catalog";
import type { ProblemRow, Split } from "@crosstrain/core";
import type { DatasetFormat, Manifest } from "@crosstrain/dataset";
import type { ProblemSelection } from "./requests.ts";

/**
 * The sources that a study's stages read, by name. Train rows come without those that match a held-out problem.
 *
 * A row read from a file has its source's name as `data_source`, and its last reply as `solution`. Its `prompt` may
 * hold system turns and earlier rounds, whose assistant turns are learnt too. Plain text has an empty `prompt`, and is
 * all `solution`. A row with no checkable answer has the `reward_model.style` "none", and is measured by loss alone.
 */
export interface StageData {
  /** The study file's folder. */
  readonly home: string;
  readonly catalog: Catalog;
  /**
   * For each source read from files that has one: the user's `module:function`, whose ground truth is the whole row as
   * JSON, or a task of the catalog such as `answer/number`, whose ground truth is the answer.
   */
  readonly scorers: ReadonlyMap<string, string>;
  /** The one whose vocabulary a small GPT for traces takes. */
  readonly dataset: {
    tokenizerFile: string;
    manifest: Manifest;
    files(config: string, split: Split, format: DatasetFormat): string[];
  };

  has(config: string): boolean;
  /** Whether its rows have a checkable answer. */
  isScored(config: string): boolean;
  /** The catalog's tasks or corpus sources that generated a split. Empty for files. */
  sources(config: string, split: Split): string[];
  /** The `settings` that a config's recipe gives. */
  recipeSettings(config: string): Record<string, unknown>;
  /** Imported problems keep the split that they came in, so a generator's train split may hold them too. */
  importedHeldOutIds(): Promise<string[]>;
  rowCount(config: string, split: Split): number;
  rows(config: string, split: Split): Promise<readonly ProblemRow[]>;
  /** Files that hold just what `rows` gives, where there are any. */
  arrowFiles(config: string, split: Split): string[] | undefined;
  /** In characters. Both are 0 for a split that the config lacks. */
  lengths(config: string, split: Split, column: "prompt" | "solution"): { mean: number; max: number };
  /** A problem that repeats, or that two selections share, comes once. */
  select(selections: readonly ProblemSelection[]): Promise<ProblemRow[]>;
}
