/** What a study states before it runs, so that its verdicts cannot be fitted to its results. */
import { z } from "zod";
import { outcomeSchema, type StudyOutcome } from "./outcomes.ts";

export const DEFAULT_TOLERANCE = 0.05;

/** The evaluation of accuracy that stands beside a target which is measured by its loss, where it has answers. */
export const answersOf = (test: string): string => `${test}, accuracy`;

export const settleSchema = z.object({
  /** The smallest effect that matters, in the outcome's unit. Without it no verdict is `negligible`. */
  effect: z.number().positive().optional(),
  /** The budget. */
  maxSeeds: z.int().optional(),
  maxHours: z.number().optional(),
});

/** `treatment` minus `control`. */
export const comparisonPlanSchema = z.object({
  name: z.string(),
  treatment: z.string(),
  control: z.string(),
  evaluation: z.string(),
  /** By default the evaluation's own metric. */
  outcome: outcomeSchema.optional(),
  /** The smallest effect that matters, in the outcome's unit. */
  effect: z.number().optional(),
});

export const sweepPointSchema = z.object({
  value: z.union([z.number(), z.string(), z.boolean()]),
  condition: z.string(),
  /** Only results of format 2 have it. */
  recipe: z.string().optional(),
});

/** Candidates that differ in one value, to be shown along it. */
export const sweepPlanSchema = z.object({
  name: z.string(),
  /** What varies: `share`, or a stage's key. */
  key: z.string(),
  control: z.string(),
  /** The evaluations on which the best point is chosen, and then confirmed. */
  validation: z.string(),
  test: z.string(),
  outcome: outcomeSchema.optional(),
  points: z.array(sweepPointSchema).min(1),
});

export const candidateSchema = z.object({
  condition: z.string(),
  control: z.string(),
  /** The condition that has meaningless rows where this one has its auxiliary. */
  filler: z.string().optional(),
  /** The share of each source in its training rows. */
  mix: z.record(z.string(), z.number()).optional(),
  /** What a study file would say to get it, such as `defaults.sft.steps: 400`. */
  setting: z.string().optional(),
});

/** One candidate is chosen on validation problems, and recommended if the test problems and the guards confirm it. */
export const choiceSchema = z.object({
  candidates: z.array(candidateSchema).min(1),
  /** Their weighted mean decides. A target with no `validation` is chosen on its test problems. */
  targets: z
    .array(z.object({ test: z.string(), validation: z.string().optional(), weight: z.number().optional() }))
    .min(1),
  /** Evaluations that must not be worse than the control's by more than the tolerance. */
  guards: z.array(z.object({ evaluation: z.string(), tolerance: z.number().optional() })).optional(),
  /** Learning curves come from validation problems, so a choice by its curve is confirmed by the test's own metric. */
  outcome: outcomeSchema.optional(),
});

export type Settle = z.infer<typeof settleSchema>;
export type ComparisonPlan = z.infer<typeof comparisonPlanSchema>;
export type SweepPlan = z.infer<typeof sweepPlanSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Choice = z.infer<typeof choiceSchema>;

export interface EvaluationPlan {
  name: string;
  description?: string;
  /** By default accuracy. */
  metric?: StudyOutcome;
  /** Rules that need no skill, each with the problems that it gets wrong, where those are fixed. */
  baselines?: { name: string; description?: string; accuracy: number; failures?: string[] }[];
}

export interface StudyDesign extends Settle {
  name: string;
  question?: string;
  conditions: { name: string; description?: string }[];
  evaluations: EvaluationPlan[];
  /** Beside those that the choice makes. */
  comparisons: ComparisonPlan[];
  choice?: Choice;
  /** Their points are among the choice's candidates. */
  sweeps?: SweepPlan[];
  /** It gives further seeds only to the conditions that still need them. */
  dropsConditions?: boolean;
  /** For controls that had passed their best when they were measured: by how much. So much of a gain proves nothing. */
  overfitted?: Map<string, number>;
}
