/** The format of a study's `results.json`. Every accuracy, share and difference is a fraction, never a percentage. */
import { z } from "zod";
import { outcomeSchema, settleSchema, sweepPlanSchema, sweepPointSchema } from "./design.ts";

export const STUDY_RESULTS_VERSION = 2;

const count = z.int().min(0);

const interval = z.object({ low: z.number(), high: z.number() });

/** A mean over seeds, with its confidence interval, which allows for a collapse that no seed has shown. */
const estimate = z.object({
  mean: z.number(),
  low: z.number(),
  high: z.number(),
  /** The noise that the interval counts. One seed says nothing about how another would differ. */
  counts: z.enum(["problems", "seeds", "seeds-and-problems"]),
  /** The narrower interval that holds if other seeds behave like these. Absent with one seed, and in version 1, whose `low` and `high` are this. */
  steady: interval.optional(),
  bySeed: z.array(z.object({ seed: count, value: z.number() })),
});

/** One set of held-out problems and one way to decode. Every condition is measured on each. */
const evaluation = z.object({
  name: z.string(),
  description: z.string().optional(),
  task: z.string(),
  /** Absent when the levels are pooled. */
  level: z.string().optional(),
  split: z.string(),
  /** 0 is greedy decoding. */
  temperature: z.number(),
  /** Tries at each problem. Accuracy is their mean: pass@1. */
  samples: count,
  problems: count,
  /** What rules that need no skill score. `failed` counts the problems here that a rule gets wrong. */
  baselines: z.array(
    z.object({
      name: z.string(),
      description: z.string().optional(),
      accuracy: z.number(),
      failed: count.optional(),
    }),
  ),
});

/** A rollout row with its verdict. */
const sampleRollout = z.object({
  seed: count,
  id: z.string(),
  prompt: z.string().optional(),
  groundTruth: z.string(),
  completion: z.string(),
  acc: z.number(),
  reason: z.string(),
  at: z.number(),
});

/** One condition on one evaluation. */
const score = z.object({
  evaluation: z.string(),
  accuracy: estimate,
  /** The paper's figure, where its text gives one. */
  paper: z.number().optional(),
  /** Traces only: the share of all rollouts that are solved and end with exactly `[RES] VALID [END]`. */
  terminated: estimate.optional(),
  /** Traces only: the share of all rollouts that reach the goal after a real backtrack. */
  solvedAfterBacktrack: estimate.optional(),
  /** The share of all rollouts that were stopped at the token limit. Absent where that was not recorded. */
  cutOff: z.number().optional(),
  /** Traces only: recovery from the teacher's first dead end, and teacher-forced accuracy at each joint of a backtrack. */
  probes: z
    .array(
      z.object({ name: z.string(), bySeed: z.array(z.object({ seed: count, tries: count, right: count })) }),
    )
    .optional(),
  /** Accuracy on just the problems that a baseline gets wrong. */
  whereBaselineFails: z.array(z.object({ baseline: z.string(), problems: count, accuracy: estimate })),
  /**
   * Rollouts by the verdict's reason, over all seeds, most common first. Where `solved` is absent, those of `correct`,
   * `extra_text` and `unterminated` are solved, and no others.
   */
  reasons: z.array(z.object({ reason: z.string(), rollouts: count, solved: count.optional() })),
  /** A few of different outcomes, for the trace viewer. They are no fair sample. May be empty. */
  examples: z.array(sampleRollout),
});

/** What training took, for one seed. */
const compute = z.object({ steps: count, rollouts: count, tokens: count });

const condition = z.object({
  name: z.string(),
  description: z.string().optional(),
  /** The name of the base that it starts from. */
  base: z.string(),
  /** Ids of its training stages in order, from the base's own. */
  stages: z.array(z.string()),
  /** Of the stages after the base. */
  compute,
  scores: z.array(score),
});

/** One metric over a stage's steps, as means of neighbouring steps. Such as `loss`, `validationLoss` or `accuracy`. */
const curve = z.object({ metric: z.string(), steps: z.array(z.number()), values: z.array(z.number()) });

const stageRun = z.object({
  seed: count,
  device: z.string(),
  wallSeconds: z.number(),
  cpuSeconds: z.number().optional(),
  curves: z.array(curve),
  /** Such as a stage in which no group of rollouts had any reward signal. */
  warnings: z.array(z.string()),
  compute: compute.optional(),
  /** An evaluation's counts by problem, as its stage's record holds them, so that another run can take this seed. */
  measurements: z.array(z.record(z.string(), z.unknown())).optional(),
});

/** Conditions that begin alike share their first stages. */
const stage = z.object({
  id: z.string(),
  /** Such as `pretrain`, `reinforce` or `evaluate`. */
  kind: z.string(),
  /** The base and the stages so far, such as `base → auxiliary → target`. */
  label: z.string(),
  /** The id of the stage whose model it starts from. */
  parent: z.string().optional(),
  compute,
  /** As the study file gives them, with defaults filled in. */
  settings: z.record(z.string(), z.unknown()),
  runs: z.array(stageRun),
});

/** `treatment` minus `control`, two conditions' names, paired by seed and by problem. */
const comparison = z.object({
  name: z.string(),
  treatment: z.string(),
  control: z.string(),
  evaluation: z.string(),
  difference: estimate,
  /** What `difference` is a difference in. Accuracy, when absent. */
  outcome: outcomeSchema.optional(),
  /** Each side's mean in `outcome`. Absent for accuracy, which the conditions' scores give. */
  sides: z.object({ treatment: z.number(), control: z.number() }).optional(),
  /** `negligible` is smaller than `effect`, either way. `unclear` is none of the others. */
  verdict: z.enum(["higher", "lower", "negligible", "unclear"]),
  /** Whether the verdict would stand after a collapse that no seed has shown. */
  withstandsCollapse: z.boolean().optional(),
  /** The smallest effect that matters, in the outcome's unit. It and the next three come with `settle`. */
  effect: z.number().optional(),
  /** The interval behind the verdict, widened for a look after every seed and for the study's other comparisons. */
  sequential: interval.optional(),
  /** The same, also allowing for a collapse that no seed has shown. */
  sequentialForAnySeed: interval.optional(),
  /** About how many more would settle an `unclear` verdict. Absent if seeds alone are unlikely to. */
  moreSeeds: count.optional(),
  /** For steps to a threshold: the runs on each side that never reached it, and count as taking all their steps. */
  unreached: z.object({ treatment: count, control: count }).optional(),
  paper: z.number().optional(),
  whereBaselineFails: z.array(z.object({ baseline: z.string(), problems: count, difference: estimate })),
});

/** Each point against the control. The best on validation problems is compared once more, on test problems. */
const sweep = sweepPlanSchema.extend({
  points: z.array(sweepPointSchema.extend({ difference: estimate })).min(1),
  /** The best point's condition. */
  chosen: z.string(),
  /** The name of its comparison on test problems. */
  confirmation: z.string(),
  /** Whether that comparison found it better than the control. */
  recommended: z.boolean(),
});

/** Chosen scores side by side, such as one of the paper's figures. Bars of one `series` share a colour. */
const figure = z.object({
  title: z.string(),
  bars: z.array(
    z.object({
      group: z.string(),
      series: z.string().optional(),
      condition: z.string(),
      evaluation: z.string(),
    }),
  ),
});

export const studyResultsSchema = z.object({
  format: z.literal("crosstrain-study-results"),
  formatVersion: z.literal([1, STUDY_RESULTS_VERSION]),
  name: z.string(),
  /** What the study asks, in its author's words. */
  question: z.string().optional(),
  /** Of every interval, such as 0.95. */
  confidence: z.number(),
  /** The seeds that finished every condition. */
  seeds: z.array(count),
  /** Present when the study adds seeds until its comparisons are settled. */
  settle: settleSchema.optional(),
  /** The plug-ins that give its tasks. Nothing is ever loaded from this. */
  plugins: z
    .array(z.object({ name: z.string(), digest: z.string(), provides: z.array(z.string()) }))
    .optional(),
  evaluations: z.array(evaluation),
  conditions: z.array(condition),
  /** The first is the study's answer. May be empty. */
  comparisons: z.array(comparison),
  sweeps: z.array(sweep).optional(),
  figures: z.array(figure).optional(),
  /** Parents come before their children. */
  stages: z.array(stage),
});

export type StudyResults = z.infer<typeof studyResultsSchema>;
export type StudyEstimate = z.infer<typeof estimate>;
export type StudyEvaluation = z.infer<typeof evaluation>;
export type StudyCondition = z.infer<typeof condition>;
export type StudyScore = z.infer<typeof score>;
export type StudyExample = z.infer<typeof sampleRollout>;
export type StudyComparison = z.infer<typeof comparison>;
export type StudyStage = z.infer<typeof stage>;
export type StudyStageRun = z.infer<typeof stageRun>;
export type StudyCurve = z.infer<typeof curve>;
export type StudyCompute = z.infer<typeof compute>;
export type StudyFigure = z.infer<typeof figure>;
export type StudySweep = z.infer<typeof sweep>;
export type Interval = z.infer<typeof interval>;
