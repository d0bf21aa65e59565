/** What a study file asks of its data. */
import type { Difficulty, Horizon, Level, RowLevel, Split } from "@crosstrain/core";
import type { Complain, KeyPath } from "@crosstrain/files";

/** A task of the catalog, whose rows the study generates. */
export interface GeneratedTask {
  name: string;
  task: string;
  level?: Level;
  difficulty?: Difficulty;
  rows: Partial<Record<Split, number>>;
  settings?: Record<string, unknown>;
  horizon?: Horizon;
  complain: Complain;
}

/** A split that a stage reads. Its hash is part of the stage's id. */
export interface DataUse {
  /** Where the stage's settings name the config. */
  key: KeyPath;
  config: string;
  split: Split;
  /** `prompts` are problems of the dataset, or one of the study's own tasks. */
  holds: "problems" | "prompts" | "corpus";
  /** The stage does without it where the dataset has no such split. */
  optional?: boolean;
  /** A user's program may measure on it, so no training row may match it. */
  isHeldOut?: boolean;
}

/** The first `problems` of each level of a split, or all of them. */
export interface ProblemSelection {
  config: string;
  split: Split;
  level?: RowLevel;
  problems?: number;
  /** Its name in the scores of a user's program. The study then has none of its problems. */
  reported?: string;
}

export interface Decoding {
  /** 0 is greedy. */
  temperature: number;
  /** 0 generates nothing, and measures the loss on the rows' solutions. */
  samples: number;
  /** The evaluation's other keys, which only the engine knows. */
  options: Record<string, unknown>;
}

export interface Evaluation {
  name: string;
  description?: string;
  /** Unset, it is loss where the config has no scorer, and accuracy elsewhere. Loss decodes with `samples: 0`. */
  metric?: "accuracy" | "loss";
  selection: ProblemSelection;
  decoding: Decoding;
  /** For one that a user's program reports: whether lower is better, and the splits that it may read. */
  minimize?: boolean;
  uses?: DataUse[];
  complain: Complain;
}
