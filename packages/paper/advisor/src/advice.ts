/** What `advise --json` prints, and `report` reads. */
import { checkSchema, complainAt, refuseNewerFormat } from "@crosstrain/files";
import { TRANSFER_REGIMES } from "@crosstrain/theory";
import { z } from "zod";

export const ADVICE_FORMAT_VERSION = 2;

/** Best first. */
export const ADVICE_VERDICTS = [
  "meets-criteria",
  "inconclusive",
  "out-of-reach",
  "redundant",
  "unrelated",
] as const;
export type AdviceVerdict = (typeof ADVICE_VERDICTS)[number];

/** Version 1 called the best verdict `helps`. */
export const adviceVerdictSchema = z.preprocess(
  (verdict) => (verdict === "helps" ? "meets-criteria" : verdict),
  z.enum(ADVICE_VERDICTS),
);

/** To be shown wherever a candidate meets the criteria. */
export const CRITERIA_ARE_NO_EFFECT =
  "Meeting the criteria does not show a gain. To measure the effect, run a study.";

export const DEFAULT_SOLVABILITY_THRESHOLD = 0.5;

/** To be shown wherever the threshold is. */
export const SOLVABILITY_THRESHOLD_BASIS =
  "The threshold has a thin basis: the paper gives two points, for one model and one pair of tasks. " +
  "An auxiliary at 65.0% pass@1 helped, and one at 36.8% did not.";

/** More are not told apart: every transition keeps this many, and our studies go no higher than 120. */
export const MOST_WAYS_IN = 128;

const count = z.int().min(0);
const share = z.number().min(0).max(1);

const transitionSchema = z.object({
  from: z.string(),
  to: z.string(),
  /** How often the target's reference solutions take it. */
  count,
});

const coveragePartSchema = z.object({
  /** Of all the moves in the reference solutions, repeats included. */
  share,
  /** Distinct, commonest first. */
  transitions: z.array(transitionSchema),
});

const candidateSchema = z.object({
  task: z.string(),
  verdict: adviceVerdictSchema,
  /** The verdict's cause, in a sentence. */
  reason: z.string(),
  /** How many sequences of steps its training data gave. */
  trainingExamples: count,
  /** Present if it or the target has no step labels, so that `subSkills` and `coverage` say nothing. */
  unlabelled: z.literal(true).optional(),
  /** The steps of the target's references, by whether the candidate's data shows them. */
  subSkills: z.object({ shared: z.array(z.string()), missing: z.array(z.string()) }),
  /** Each transition of the target's references is in just one of the three parts. */
  coverage: z.object({
    regime: z.enum(TRANSFER_REGIMES),
    target: coveragePartSchema,
    candidateOnly: coveragePartSchema,
    neither: coveragePartSchema,
    /** The most uncovered transitions in a row in any one reference. */
    longestUncoveredRun: z.object({ targetAlone: count, withCandidate: count }),
  }),
  /** By how many distinct sequences of steps its data reaches the first of `coverage.candidateOnly`. It decides no verdict. */
  waysIn: count.optional(),
  solvability: z.discriminatedUnion("status", [
    z.object({ status: z.literal("unmeasured") }),
    z.object({
      status: z.literal("measured"),
      passAt1: share,
      /** 95%. */
      interval: z.tuple([share, share]),
      problems: count,
      rollouts: count,
      /** Of the problems tried more than once, those whose rewards differ. Null if none was tried twice. */
      gradientShare: share.nullable(),
      /** Present if any rollout stopped at the token limit: their share, and the top of the interval had they all been solved. */
      cutOff: z.object({ share, highIfSolved: share }).optional(),
    }),
  ]),
});

export const adviceSchema = z.object({
  formatVersion: z.literal([1, ADVICE_FORMAT_VERSION]).transform(() => ADVICE_FORMAT_VERSION),
  format: z.literal("crosstrain-advice"),
  target: z.object({
    task: z.string(),
    references: count,
    trainingExamples: count,
    /** The distinct steps and transitions of the references. */
    steps: count,
    transitions: count,
    /** How many of those transitions the target's own training data covers. */
    coveredTransitions: count,
  }),
  /** The pass@1 that a candidate's interval is held against. */
  threshold: share,
  /** Best first. */
  candidates: z.array(candidateSchema),
  /** What a reader should know about the evidence, a sentence each. */
  warnings: z.array(z.string()),
});

export type Advice = z.infer<typeof adviceSchema>;
export type CandidateAdvice = z.infer<typeof candidateSchema>;
export type StepTransition = z.infer<typeof transitionSchema>;

/** Checks parsed JSON. `place`, such as the file's name, opens any message. */
export function parseAdvice(value: unknown, place = "advice"): Advice {
  refuseNewerFormat(value, ADVICE_FORMAT_VERSION, place);
  return checkSchema(adviceSchema, value, complainAt(place));
}
