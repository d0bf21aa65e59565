/** What `advise --probe --json` prints, and `report` reads. Accuracies and changes are fractions. */
import { checkSchema, complainAt, refuseNewerFormat } from "@crosstrain/files";
import { z } from "zod";

export const PROBE_ADVICE_VERSION = 1;

export const PROBE_VERDICTS = ["helps", "hurts", "cannot-tell"] as const;
export type ProbeVerdict = (typeof PROBE_VERDICTS)[number];

const count = z.int().min(0);
const share = z.number().min(0).max(1);

/** One model of the probe, on the target's validation problems. */
const sideSchema = z.object({
  accuracy: share,
  /** The mean chance that it writes a problem's reference solution, token for token. */
  likelihood: share,
  /** Nats for each solution. */
  loss: z.number().min(0),
});

export const probeReadingSchema = z.object({ alone: sideSchema, mixed: sideSchema });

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
  formatVersion: z.literal(PROBE_ADVICE_VERSION),
  format: z.literal("crosstrain-probe-advice"),
  target: z.object({ task: z.string(), problems: count }),
  study: predictedStudySchema,
  /** Best first. */
  candidates: z.array(candidateSchema).min(1),
  /** The path of the study file that would confirm the first candidate. */
  confirmWith: z.string(),
  /** How often the probe was right where that was measured, a sentence each. */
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
