/** The part of `theory --json` that a report draws. */
import { TRANSFER_REGIMES } from "@crosstrain/theory";
import { z } from "zod";

export const THEORY_VERSION = 1;

const count = z.int().min(0);
const error = z.number().min(0);

function byMix<T extends z.ZodType>(value: T): z.ZodObject<{ joint: T; target: T; auxiliary: T }> {
  return z.object({ joint: value, target: value, auxiliary: value });
}

export const theorySchema = z.object({
  format: z.literal("crosstrain-theory"),
  formatVersion: z.literal(THEORY_VERSION),
  graph: z.object({
    vertices: count,
    alpha: z.number(),
    pathA: count,
    pathB: count,
    trunk: count,
    horizonA: count,
    horizonB: count,
  }),
  regime: z.enum(TRANSFER_REGIMES),
  logSuccess: byMix(z.number()),
  log10Gain: z.number(),
  coveredSteps: byMix(count),
  trained: z.object({ logSuccess: byMix(z.number()) }),
  sampled: byMix(z.object({ rollouts: count, successes: count })),
  convergence: z.array(z.object({ steps: count.min(1), error, errorCoveredTwice: error, bound: error })),
});

export type DrawnTheory = z.infer<typeof theorySchema>;
