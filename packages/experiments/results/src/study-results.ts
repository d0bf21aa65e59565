/** The format of a study's `results.json`. Every accuracy, share and difference is a fraction, never a percentage. */
import { z } from "zod";
import {
  candidateSchema,
  comparisonPlanSchema,
  settleSchema,
  sweepPlanSchema,
  sweepPointSchema,
} from "./design.ts";
import { mixSearchSchema } from "./mix-search.ts";
import { outcomeSchema } from "./outcomes.ts";

export const STUDY_RESULTS_VERSION = 3;

const count = z.int().min(0);

const bySide = z.object({ treatment: z.number(), control: z.number() });

/** A figure over seeds. `low` and `high` are the confidence interval of its median. */
const estimate = z.object({
  mean: z.number(),
  median: z.number(),
  low: z.number(),
  high: z.number(),
  /** Present where the seeds are too few for the results' own confidence, and the interval just spans them all. */
  confidence: z.number().optional(),
  /** The noise that the interval counts. One seed says nothing about how another would differ. */
  counts: z.enum(["problems", "seeds", "seeds-and-problems"]),
  /** Empty for a difference between runs whose seeds do not pair. */
  bySeed: z.array(z.object({ seed: count, value: z.number() })),
});

/** One set of held-out problems and one way to decode. Every condition is measured on each. */
const evaluation = z.object({
  name: z.string(),
  description: z.string().optional(),
  /** Accuracy, when absent. */
  metric: outcomeSchema.optional(),
  /** This and the next four are absent for runs that were made elsewhere. */
  task: z.string().optional(),
  /** Also absent when the levels are pooled. */
  level: z.string().optional(),
  split: z.string().optional(),
  /** 0 is greedy decoding. */
  temperature: z.number().optional(),
  /** Tries at each problem. Accuracy is their mean: pass@1. */
  samples: count.optional(),
  /** The dataset's config, or the source, that its problems come from. */
  config: z.string().optional(),
  /** For problems from files: the catalog's task that scores them, such as `answer/number`. */
  scorer: z.string().optional(),
  /** 0 where the runs gave one figure each. */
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
  /** One of these three, by the evaluation's metric. `value` is for any other than accuracy and loss. */
  accuracy: estimate.optional(),
  loss: estimate.optional(),
  value: estimate.optional(),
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
  base: z.string().optional(),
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
  /** The step whose weights it left, where it chose one on validation problems. */
  keptStep: count.optional(),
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

/** Paired by problem, and by seed where the seeds pair. Its interval allows for every look and every other comparison. */
const comparison = comparisonPlanSchema.extend({
  difference: estimate,
  /** Each side's mean, over the runs that `runs` counts. */
  sides: bySide,
  runs: bySide,
  /** The runs that ended far worse than the others of their side. Absent where none did. */
  collapsed: bySide.optional(),
  /** Of the median run. `negligible` is smaller than `effect`, either way. `unclear` is none of the others. */
  verdict: z.enum(["higher", "lower", "negligible", "unclear"]),
  /** Which way an `unclear` one points. */
  lean: z.enum(["higher", "lower"]).optional(),
  /** No values of so few seeds could have settled it. */
  tooFewSeeds: z.literal(true).optional(),
  /** About how many more would settle it, or with too few, how many more any verdict takes. Absent if it is settled, or if seeds alone are unlikely to. */
  moreSeeds: count.optional(),
  /** Whether the treatment is within `tolerance` of the control, or better. */
  guard: z.object({ tolerance: z.number(), verdict: z.enum(["holds", "fails", "unclear"]) }).optional(),
  /** For steps to a threshold: the runs on each side that never reached it, and count as taking all their steps. */
  unreached: bySide.optional(),
  paper: z.number().optional(),
  whereBaselineFails: z.array(z.object({ baseline: z.string(), problems: count, difference: estimate })),
});

/** Each point against the control, on validation problems. */
const sweep = sweepPlanSchema.extend({
  points: z.array(sweepPointSchema.extend({ difference: estimate })).min(1),
  /** The best point's condition. */
  chosen: z.string(),
  /** The name of its comparison on test problems. */
  confirmation: z.string(),
  /** Whether that point is the study's recommendation. */
  recommended: z.boolean(),
});

/** The candidate that did best on validation problems, and whether to take it. */
const recommendation = candidateSchema.extend({
  recommended: z.boolean(),
  /** Why it is not recommended. */
  obstacle: z
    .enum([
      "unclear",
      "no-gain",
      "guard-fails",
      "guard-unclear",
      "collapses",
      "answers",
      "filler",
      "overfitted-control",
      "better-control",
    ])
    .optional(),
  /** The name of its comparison on test problems. */
  confirmation: z.string(),
  /** The candidates that the validation problems cannot tell from it. */
  tied: z.array(z.string()),
  /** Its gain in accuracy, where the targets are judged by loss and have answers. */
  answers: estimate.optional(),
  /** What meaningless rows in the auxiliary's place gain over the control, their `share` of its gain, and its `lead` over them. */
  filler: z
    .object({ condition: z.string(), gain: z.number(), share: z.number().optional(), lead: estimate })
    .optional(),
  /** Writes the rows that it was trained on. */
  command: z.string().optional(),
});

/** Training rows that matched a held-out problem, and were removed before any stage ran. */
const contamination = z.object({
  sources: z.array(
    z.object({
      source: z.string(),
      rows: count,
      removed: count,
      matches: z.array(z.object({ evaluation: z.string(), rows: count })),
      /** Clipped text. */
      examples: z.array(z.object({ evaluation: z.string(), heldOut: z.string(), trained: z.string() })),
    }),
  ),
  /** Where a user's program measured on problems of its own: the only held-out splits that were searched for. */
  only: z.array(z.string()).optional(),
  /** Stages whose earlier results rested on a leak. */
  retrained: z.array(z.string()).optional(),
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
  formatVersion: z.literal(STUDY_RESULTS_VERSION),
  name: z.string(),
  /** What the study asks, in its author's words. */
  question: z.string().optional(),
  /** Of every interval, such as 0.95. */
  confidence: z.number(),
  /** The seeds that any condition finished. */
  seeds: z.array(count),
  /** Present when the study adds seeds until its comparisons are settled. */
  settle: settleSchema.optional(),
  /** What is left to run, where the study has not finished. */
  unfinished: z.string().optional(),
  /** Absent where the study chooses among no candidates. */
  recommendation: recommendation.optional(),
  /** Present where the conditions confirm the pick of a search for a mix. */
  search: mixSearchSchema.optional(),
  /** What else the reader must know, such as runs that are missing, or curves that were still rising. */
  notes: z.array(z.string()).optional(),
  /** Absent where the training rows were not searched for held-out problems. */
  contamination: contamination.optional(),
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
export type StudyRecommendation = z.infer<typeof recommendation>;
export type StudyContamination = z.infer<typeof contamination>;

/** A condition's figure on an evaluation, in that evaluation's own metric. */
export function measuredOf(found: StudyScore): StudyEstimate {
  return (found.accuracy ?? found.loss ?? found.value)!;
}
