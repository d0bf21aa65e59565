import type { Complain } from "@crosstrain/files";
import type { StudyOutcome } from "@crosstrain/results";
import type { Evaluation } from "../data/requests.ts";
import type { DataSources } from "../data/study-data.ts";
import type { StudyDevice } from "../run/machine.ts";
import type { StageKind } from "../stages/stage-kind.ts";
import type { StudyFileContent } from "./study-schema.ts";

export interface NamedStage {
  name: string;
  kindName: string;
  kind: StageKind;
  settings: unknown;
  /** Takes paths that start inside the stage. */
  complain: Complain;
}

export interface Condition {
  name: string;
  description?: string;
  /** The base first. */
  stages: NamedStage[];
  /** By evaluation. */
  paper: Map<string, number>;
}

export interface Comparison {
  name: string;
  treatment: string;
  control: string;
  evaluation: string;
  outcome?: StudyOutcome;
  /** Its own smallest effect. */
  effect?: number;
}

/** Conditions that differ in one value. The best on `validation` is compared with the control on `test`. */
export interface Sweep {
  name: string;
  /** `share`, or a stage's key. */
  key: string;
  control: string;
  validation: string;
  test: string;
  outcome?: StudyOutcome;
  points: {
    value: number | string;
    condition: string;
    /** Weights by task, where a share is swept. */
    mix?: Record<string, number>;
    /** Where the study file would say it, where a key is swept. */
    setting?: { path: string[]; value: unknown };
  }[];
}

/** Seeds are added until every comparison is settled, or a limit is met. */
export interface Settling {
  effect: number;
  rareCollapses?: boolean;
  maxSeeds: number;
  /** Of the stages' recorded time, summed. */
  maxHours?: number;
}

/** A study file in which every name has been found. */
export interface Study extends DataSources {
  name: string;
  question?: string;
  /** An absolute path. */
  file: string;
  plugins: string[];
  requirements: string[];
  seeds: number;
  settle?: Settling;
  device?: StudyDevice;
  jobs?: number;
  wandb?: string;
  /** For the executor to check. */
  slurm: { value: Record<string, unknown>; complain: Complain };
  conditions: Condition[];
  evaluations: Evaluation[];
  comparisons: Comparison[];
  sweeps: Sweep[];
  figures: StudyFileContent["figures"];
}
