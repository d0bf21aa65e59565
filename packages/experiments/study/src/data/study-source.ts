import type { Split } from "@crosstrain/core";
import type { DatasetRow, ManifestPart, RowKind } from "@crosstrain/dataset";

export type Part = Pick<ManifestPart, "source" | "level" | "baselines">;
export type Lengths = Partial<Record<"prompt" | "solution", { mean: number; max: number }>>;

export interface StudySplit {
  rows: number;
  /** Part of the id of each stage that reads it. */
  hash: string;
  read(): AsyncIterable<DatasetRow>;
  /** Files that hold just these rows, where there are any. */
  arrowFiles?: string[];
  /** Its tasks and levels. */
  parts: Part[];
  /** In characters. */
  lengths: Lengths;
}

/** What a name in a study stands for: a config of a dataset, a generated task, or the user's files. */
export interface StudySource {
  name: string;
  kind: RowKind;
  /** `ours` is what our own generators made, whose splits follow from problem ids and so cannot meet. */
  origin: "ours" | "generated" | "imported" | "files";
  /** Only for files, whose rows bear the source's name in place of a task's id. */
  scorer?: string;
  /** The user's files that its reward is made of. */
  rewardFiles?: string[];
  splits: Partial<Record<Split, StudySplit>>;
}
