/** What a study file asks of its data. */
import type { Difficulty, Level, RowLevel, Split } from "@crosstrain/core";
import type { Complain, KeyPath } from "@crosstrain/files";

/** A task made of the user's files of prompts and their Python reward. */
export interface OwnTaskEntry extends Partial<Record<Split, string>> {
  name: string;
  reward: string;
  /** Of its row files, such as `windows-1252`. */
  encoding?: string;
  complain: Complain;
}

/** A task of the catalog, whose rows the study generates. */
export interface GeneratedTask {
  name: string;
  task: string;
  level?: Level;
  difficulty?: Difficulty;
  rows: Partial<Record<Split, number>>;
  settings?: Record<string, unknown>;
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
}

/** The first `problems` of each level of a split, or all of them. */
export interface ProblemSelection {
  config: string;
  split: Split;
  level?: RowLevel;
  problems?: number;
}

export interface Decoding {
  /** 0 is greedy. */
  temperature: number;
  samples: number;
  /** The evaluation's other keys, which only the engine knows. */
  options: Record<string, unknown>;
}

export interface Evaluation {
  name: string;
  description?: string;
  selection: ProblemSelection;
  decoding: Decoding;
  complain: Complain;
}
