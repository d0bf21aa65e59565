/** What a kind of stage, and the engine behind it, must give the runner. `stage-kinds.ts` lists the kinds. */
import type { ProblemRow } from "@crosstrain/core";
import type { Probe } from "@crosstrain/dfs";
import type { Complain } from "@crosstrain/files";
import type { StudyCompute, StudyCurve } from "@crosstrain/results";
import type { z } from "zod";
import type { Machine } from "./process/machine.ts";
import type { DataUse, Decoding, ProblemSelection } from "./requests.ts";
import type { StageData } from "./stage-data.ts";

export type { DataUse, Decoding, ProblemSelection };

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
  data: StageData;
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
  /** The step whose weights it left, where it chose one on validation rows. */
  keptStep?: number;
}

/** What a stage is expected to take, for one seed. */
export interface StageCost {
  /** As its outcome will count them. */
  tokens: number;
  /** What it leaves on disk. */
  bytes: number;
  /** What it leaves on disk once, for all seeds. */
  sharedBytes?: number;
  /** In proportion to its time, among stages of its kind and engine, such as parameters × tokens. Absent if unknown. */
  work?: number;
}

/** One source of a training stage, as its model will see it. */
export interface SourcePreview {
  config: string;
  /** Its first row, with the model's own wrapping, in pieces that the loss does or does not fall on. */
  example: { text: string; isLearnt: boolean }[];
  /** Of all its train rows, once. Absent where the tokenizer is not known. */
  tokens?: number;
  /** How many rows the stage is expected to read, with repeats. */
  rowsRead: number;
}

export interface StageKind<Settings = unknown> {
  /** A base begins a condition; a training stage goes on from the stage before it. */
  role: "base" | "training";
  engine: Engine;
  /** Raise it when the same settings come to mean something else, so that finished stages run again. */
  revision: number;
  /** The stage's keys in the study file, other than `kind`. */
  schema: z.ZodType<Settings>;
  /** No verifier shapes what it learns, so a changed one leaves its id alone. */
  unscored?: boolean;
  /** What later stages need from its folder. */
  modelFiles: string[];
  /** The settings that decide the outcome. Those that only save time or memory can change while it resumes. */
  identity(settings: Settings): unknown;
  uses(settings: Settings): DataUse[];
  /** Why it cannot follow an earlier stage of its kind, if it cannot. */
  conflict?(settings: Settings, earlier: Settings): string | undefined;
  /** Of the files beside the data whose bytes decide the outcome, such as a local model's weights. */
  digests?(settings: Settings, data: StageData): Promise<object | undefined>;
  /** Throws for what the schema cannot know, before any stage starts. `earlier` holds settings, from the base's on. */
  check(
    settings: Settings,
    machine: Machine,
    complain: Complain,
    data: StageData,
    earlier: unknown[],
  ): Promise<void>;
  cost?(settings: Settings, data: StageData, earlier: unknown[]): StageCost | Promise<StageCost>;
  preview?(
    settings: Settings,
    machine: Machine,
    data: StageData,
    earlier: unknown[],
  ): Promise<SourcePreview[]>;
  /** The rows that a finished stage read up to the weights that it left, in order and with their repeats. */
  trainedRows?(
    job: Pick<StageJob<Settings>, "settings" | "seed" | "folder" | "earlier" | "data" | "machine">,
  ): Promise<{ config: string; row: ProblemRow }[]>;
  /** Whether its trainer reads a chat of one round as `messages` too, so that an export must write it so. */
  readsMessages?(settings: Settings): boolean;
  run(job: StageJob<Settings>): Promise<StageOutcome>;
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
  /** `length` when it was cut off at the token limit. Absent where that is not known. */
  finish_reason?: string;
}

/** How surprised a model is by what it should learn of one held-out row. */
export interface RowLoss {
  data_source: string;
  id: string;
  /** Over the assistant's turns, each with its end, or over the whole of a plain text. */
  bits: number;
  /** Of that text, in UTF-8. */
  bytes: number;
}

/** What a user's program reported of one evaluation, in one run. */
export interface ReportedScores {
  /** In its harness's words. */
  metric?: string;
  /** Where its log says so. */
  minimize?: boolean;
  /** One for each value. A figure for the whole run has none. */
  problems: (string | null)[];
  values: number[];
}

/** A text for the model to go on from, which tests one skill. An engine may end an `attempt` once its verifier has decided. */
export type ProbeRequest = Omit<Probe, "judge">;

/** A family of models. All the stages of a condition share one, and it evaluates what they train. */
export interface Engine {
  name: string;
  /** What it can be evaluated on. */
  holds: "problems" | "prompts";
  /** What its models depend on in a dataset beside the rows that they read, such as the vocabulary. */
  fingerprint(data: StageData): unknown;
  /** As `StageKind.identity`. */
  identity(settings: EvaluateSettings): unknown;
  /** As `StageKind.digests`. */
  digests?(settings: EvaluateSettings, data: StageData): Promise<object>;
  checkDecoding(
    decoding: Decoding,
    machine: Machine,
    complain: Complain,
    context: { data: StageData; sets: ProblemSelection[]; earlier: unknown[] },
  ): Promise<void>;
  cost?(settings: EvaluateSettings, data: StageData, earlier: unknown[]): StageCost | Promise<StageCost>;
  evaluate(job: StageJob<EvaluateSettings> & { probes?: ProbeRequest[] }): Promise<{
    outcome: StageOutcome;
    rollouts: AsyncIterable<GradedRollout>;
    /** In place of rollouts, where `samples` is 0. */
    losses?: AsyncIterable<RowLoss>;
    /** In place of rollouts, where a user's program does the scoring. One for each set. */
    reported?: ReportedScores[];
    /** One for each probe. An engine that cannot probe leaves them out. */
    replies?: (string | null)[];
  }>;
}
