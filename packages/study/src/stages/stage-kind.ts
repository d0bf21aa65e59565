/** What a kind of stage, and the engine behind it, must give the runner. `stage-kinds.ts` lists the kinds. */
import type { Level, Split } from "@crosstrain/core";
import type { Complain, KeyPath } from "@crosstrain/files";
import type { StudyCompute, StudyCurve } from "@crosstrain/results";
import type { z } from "zod";
import type { Machine } from "../run/machine.ts";
import type { StudyData } from "../data/study-data.ts";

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

export interface StepProgress {
  step: number;
  steps: number;
  secondsLeft?: number;
}

/** One stage for one seed. */
export interface StageJob<Settings> {
  settings: Settings;
  seed: number;
  /** The stage's own. It holds whatever a stopped attempt left, to resume from. */
  folder: string;
  /** The stages that made its model, from the base on. Empty for a base. */
  earlier: { folder: string; settings: unknown }[];
  data: StudyData;
  machine: Machine;
  /** Which of the side-by-side places it runs in, from 0. */
  slot: number;
  signal: AbortSignal;
  onStep(progress: StepProgress): void;
}

export interface StageOutcome {
  device: string;
  /** Over all attempts. */
  wallSeconds: number;
  cpuSeconds?: number;
  compute: StudyCompute;
  /** With the engine's defaults filled in, and no path of this machine. */
  settings: Record<string, unknown>;
  curves: StudyCurve[];
  warnings: string[];
}

export interface StageKind<Settings = unknown> {
  /** A base begins a condition; a training stage goes on from the stage before it. */
  role: "base" | "training";
  engine: Engine;
  /** Raise it when the same settings come to mean something else, so that finished stages run again. */
  revision: number;
  /** The stage's keys in the study file, other than `kind`. */
  schema: z.ZodType<Settings>;
  /** What later stages need from its folder. */
  modelFiles: string[];
  /** The settings that decide the outcome. Those that only save time or memory can change while it resumes. */
  identity(settings: Settings): unknown;
  uses(settings: Settings): DataUse[];
  /** Why it cannot follow an earlier stage of its kind, if it cannot. */
  conflict?(settings: Settings, earlier: Settings): string | undefined;
  /** Throws for what the schema cannot know, before any stage starts. */
  check(settings: Settings, machine: Machine, complain: Complain, data: StudyData): Promise<void>;
  run(job: StageJob<Settings>): Promise<StageOutcome>;
}

/** The first `problems` of each level of a split, or all of them. */
export interface ProblemSelection {
  config: string;
  split: Split;
  level?: Level;
  problems?: number;
}

export interface Decoding {
  /** 0 is greedy. */
  temperature: number;
  samples: number;
  /** The evaluation's other keys, which only the engine knows. */
  options: Record<string, unknown>;
}

export interface EvaluateSettings extends Decoding {
  sets: ProblemSelection[];
}

export interface GradedRollout {
  data_source: string;
  id: string;
  completion: string;
  acc: number;
  reason: string;
  at: number;
}

/** A family of models. All the stages of a condition share one, and it evaluates what they train. */
export interface Engine {
  name: string;
  /** What it can be evaluated on. */
  holds: "problems" | "prompts";
  /** What its models depend on in a dataset beside the rows that they read, such as the vocabulary. */
  fingerprint(data: StudyData): unknown;
  /** As `StageKind.identity`. */
  identity(settings: EvaluateSettings): unknown;
  checkDecoding(decoding: Decoding, machine: Machine, complain: Complain): Promise<void>;
  evaluate(
    job: StageJob<EvaluateSettings>,
  ): Promise<{ outcome: StageOutcome; rollouts: AsyncIterable<GradedRollout> }>;
}
