import type { Complain } from "@crosstrain/files";
import type { Evaluation, OwnTaskEntry } from "../data/requests.ts";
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
}

/** A study file in which every name has been found. */
export interface Study {
  name: string;
  question?: string;
  /** An absolute path. */
  file: string;
  /** The file's folder, at which its paths start. */
  home: string;
  /** A recipe, or a dataset folder. A study of its own tasks alone has none. */
  dataPath?: string;
  tasks: OwnTaskEntry[];
  seeds: number;
  device?: StudyDevice;
  jobs?: number;
  /** For the executor to check. */
  slurm: { value: Record<string, unknown>; complain: Complain };
  conditions: Condition[];
  evaluations: Evaluation[];
  comparisons: Comparison[];
  figures: StudyFileContent["figures"];
}
