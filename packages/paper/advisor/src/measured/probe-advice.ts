/** What `advise --probe --json` prints, and `report` reads. Accuracies and changes are fractions. */
import { checkSchema, complainAt, refuseNewerFormat } from "@crosstrain/files";
import { z } from "zod";

export const PROBE_ADVICE_VERSION = 2;

export const PROBE_VERDICTS = ["helps", "hurts", "cannot-tell"] as const;
export type ProbeVerdict = (typeof PROBE_VERDICTS)[number];

const count = z.int().min(0);
const share = z.number().min(0).max(1);

/** One model of the probe, on the target's validation problems. */
const sideSchema = z.object({
  accuracy: share,
  /** Only version 1 has these: the mean chance that it writes a reference solution, and its nats for each. */
  likelihood: share.optional(),
  loss: z.number().min(0).optional(),
});

const probeReadingSchema = z.object({ alone: sideSchema, mixed: sideSchema });

export const rangedSchema = z.object({ mean: z.number(), low: z.number(), high: z.number() });

/** The study whose result is predicted: the target alone against a mix, at equal steps of fine-tuning. */
export const predictedStudySchema = z.object({
  model: z.string(),
  steps: count,
  /** Of the mix's rows, those from the candidate. */
  share,
  probeSteps: count,
  probeSeeds: count,
});

const candidateSchema = z.object({
  task: z.string(),
  verdict: z.enum(PROBE_VERDICTS),
  /** The verdict's cause, in a sentence. */
  reason: z.string(),
  /** The expected change in the target's accuracy, with its 95% interval. */
  change: rangedSchema,
  reading: probeReadingSchema,
  /** With a model of the user's: its pass@1 on the candidate, before any training. */
  solvability: rangedSchema.optional(),
});

export const probeAdviceSchema = z.object({
  formatVersion: z.literal([1, PROBE_ADVICE_VERSION]),
  format: z.literal("crosstrain-probe-advice"),
  target: z.object({ task: z.string(), problems: count }),
  study: predictedStudySchema,
  /** Best first. */
  candidates: z.array(candidateSchema).min(1),
  /** The path of a study file of the target and the candidates. */
  confirmWith: z.string(),
  /** Where `crosstrain mix` finds the probe's runs. Version 1 has none. */
  searchFolder: z.string().optional(),
  /** How far to trust it, a sentence each. */
  record: z.array(z.string()),
  warnings: z.array(z.string()),
});

export type ProbeAdvice = z.infer<typeof probeAdviceSchema>;
export type ProbedCandidate = z.infer<typeof candidateSchema>;
export type ProbeReading = z.infer<typeof probeReadingSchema>;
export type Ranged = z.infer<typeof rangedSchema>;

export function parseProbeAdvice(value: unknown, place = "advice"): ProbeAdvice {
  refuseNewerFormat(value, PROBE_ADVICE_VERSION, place);
  return checkSchema(probeAdviceSchema, value, complainAt(place));
}
