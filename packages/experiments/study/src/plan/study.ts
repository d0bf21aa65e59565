import type { Evaluation, StageKind, StudyDevice } from "@crosstrain/backends";
import type { Complain } from "@crosstrain/files";
import type { Candidate, Choice, ComparisonPlan, StudyOutcome, SweepPlan } from "@crosstrain/results";
import type { DataSources } from "../data/study-data.ts";
import type { StudyFileContent } from "./study-schema.ts";

export interface NamedStage {
  name: string;
  kindName: string;
  kind: StageKind;
  /** As the file gives them, with its defaults. */
  keys: Record<string, unknown>;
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

export interface Comparison extends ComparisonPlan {
  /** The file lists no comparisons, so this one stands in for them. */
  isImplied?: boolean;
}

/** Seeds are added until every comparison is settled, or a limit is met. */
export interface Settling {
  /** The smallest that matters. */
  effect?: number;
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
  /** What it chooses among, on which evaluations and in which outcome. */
  candidates: Candidate[];
  targets: Choice["targets"];
  outcome?: StudyOutcome;
  guards: NonNullable<Choice["guards"]>;
  sweeps: SweepPlan[];
  figures: StudyFileContent["figures"];
}
