/** What a search for a mix found, as a study's results hold it. The results' own conditions are its confirmation. */
import { z } from "zod";
import { outcomeSchema } from "./outcomes.ts";

const mix = z.record(z.string(), z.number());

/** With its 95% interval. */
const ranged = z.object({ mean: z.number(), low: z.number(), high: z.number() });

export const mixSearchSchema = z.object({
  /** The pick: each source's share of the training rows. One that it leaves out is not named. */
  mix,
  /** The cheaper model that made the search's runs. Every figure here is then that model's. */
  proxy: z.string().optional(),
  /** The validation problems whose weighted mean it went by. */
  targets: z.array(z.object({ evaluation: z.string(), weight: z.number() })),
  /** Accuracy, when absent. */
  outcome: outcomeSchema.optional(),
  /** The conditions that confirm it. Two parts that come to one mix have one condition. */
  confirmed: z.array(
    z.object({
      part: z.enum(["alone", "pick", "single", "equal"]),
      condition: z.string(),
      mix,
      /** Of one new run. */
      predicted: ranged,
    }),
  ),
  sources: z.array(
    z.object({
      source: z.string(),
      /** Its share of the pick, or a trial share where it has none. */
      share: z.number(),
      /** At that share against the least allowed. Above 0 is better, also for a loss. */
      gain: ranged,
      /** The mean run, as this share alone changes in the pick. */
      response: z.array(ranged.extend({ share: z.number() })),
      /** About how often the pick passes over its rows. */
      epochs: z.number().optional(),
    }),
  ),
  guards: z.array(
    z.object({
      evaluation: z.string(),
      outcome: outcomeSchema.optional(),
      tolerance: z.number(),
      /** The pick's predicted change from the target alone. */
      change: ranged,
      /** That whole interval is within the tolerance, and its mean within half of it. */
      isKept: z.boolean(),
    }),
  ),
  /** In the order in which they were proposed. `predicted` is by all the other runs. */
  runs: z.array(z.object({ mix, seed: z.int(), measured: z.number(), predicted: ranged })),
  /** Of `predicted` with `measured`. Absent where the runs all tie. */
  rankCorrelation: z.number().optional(),
  maxEpochs: z.number().optional(),
  /** Of the runs' stages, summed. */
  seconds: z.number(),
});

export type MixSearchResults = z.infer<typeof mixSearchSchema>;
