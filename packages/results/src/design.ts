/** What a study states before it runs, so that its verdicts cannot be fitted to its results. */
import { z } from "zod";

export const settleSchema = z.object({
  /** The smallest effect that matters, as a fraction. */
  effect: z.number().gt(0).lt(1),
  /** Gives a verdict only once it would stand after a collapse that no seed has shown. */
  rareCollapses: z.boolean().optional(),
});

/** A learning curve's metric. By default, validation accuracy on the evaluation's task. */
const metric = z.string().optional();

export const outcomeSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("accuracy") }),
  z.object({ kind: z.literal("pass@k"), k: z.int().min(1) }),
  z.object({ kind: z.literal("area"), metric }),
  z.object({ kind: z.literal("steps"), threshold: z.number(), metric }),
]);

export const sweepPointSchema = z.object({
  value: z.union([z.number(), z.string(), z.boolean()]),
  condition: z.string(),
  /** YAML that gives this point's mix in a recipe. */
  recipe: z.string().optional(),
});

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

export type Settle = z.infer<typeof settleSchema>;
export type StudyOutcome = z.infer<typeof outcomeSchema>;
export type CurveOutcome = Extract<StudyOutcome, { kind: "area" | "steps" }>;
export type SweepPlan = z.infer<typeof sweepPlanSchema>;

export function isCurveOutcome(outcome: StudyOutcome | undefined): outcome is CurveOutcome {
  return outcome?.kind === "area" || outcome?.kind === "steps";
}

/** 1 where more is better, and -1 where less is. */
export function betterSign(outcome: StudyOutcome | undefined): 1 | -1 {
  return outcome?.kind === "steps" ? -1 : 1;
}

/** A sweep counts once for each point, since any of them might have been the one to be confirmed. */
export function countComparisons(listed: number, sweeps: Pick<SweepPlan, "points">[] = []): number {
  return sweeps.reduce((count, { points }) => count + points.length, listed);
}
