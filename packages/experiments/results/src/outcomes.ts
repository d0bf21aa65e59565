/** What is measured: its name, its unit, which way is better, and what it cannot leave. */
import { z } from "zod";

export const intervalSchema = z.object({ low: z.number(), high: z.number() });

/** A learning curve's metric. By default, validation accuracy on the evaluation's task. */
const metric = z.string().optional();

export const outcomeSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("accuracy") }),
  z.object({ kind: z.literal("pass@k"), k: z.int().min(1) }),
  /** Held-out loss, in bits per byte. */
  z.object({ kind: z.literal("loss") }),
  z.object({ kind: z.literal("area"), metric }),
  z.object({ kind: z.literal("steps"), threshold: z.number(), metric }),
  /** Any other figure, of runs that were made elsewhere. */
  z.object({
    kind: z.literal("score"),
    name: z.string().optional(),
    minimize: z.boolean().optional(),
    bounds: intervalSchema.optional(),
  }),
]);

export type Interval = z.infer<typeof intervalSchema>;
export type StudyOutcome = z.infer<typeof outcomeSchema>;
export type CurveOutcome = Extract<StudyOutcome, { kind: "area" | "steps" }>;

export interface Metric {
  name: string;
  /** `points` are hundredths of a share. A score of unknown unit has none. */
  unit: "points" | "steps" | "bits per byte" | "";
  /** 1 where more is better, and -1 where less is. */
  direction: 1 | -1;
  bounds?: Interval;
}

const SHARE = { unit: "points", direction: 1, bounds: { low: 0, high: 1 } } as const;

export function isLossCurve(name: string | undefined): boolean {
  // A task may have any name, so the measure counts only where a curve's name holds it.
  const parts = (name ?? "").split("/");
  return parts.at(-1) !== "accuracy" && parts.slice(0, 2).some((part) => /loss$|^bitsPerByte$/i.test(part));
}

export function metricOf(outcome: StudyOutcome = { kind: "accuracy" }): Metric {
  switch (outcome.kind) {
    case "accuracy":
      return { ...SHARE, name: "accuracy" };
    case "pass@k":
      return { ...SHARE, name: `pass@${outcome.k}` };
    case "loss":
      return { name: "loss", unit: "bits per byte", direction: -1 };
    case "area": {
      const name = `area under the ${outcome.metric ?? "learning"} curve`;
      if (/accuracy/.test(outcome.metric ?? "accuracy")) return { ...SHARE, name };
      return { name, unit: "", direction: isLossCurve(outcome.metric) ? -1 : 1 };
    }
    case "steps": {
      const { metric: curve, threshold } = outcome;
      const goal = curve ? `${curve} of ${threshold}` : `${Number((threshold * 100).toFixed(1))}%`;
      return { name: `steps to ${goal}`, unit: "steps", direction: -1 };
    }
    case "score": {
      const { name = "score", minimize, bounds } = outcome;
      const unit = bounds?.low === 0 && bounds.high === 1 ? "points" : "";
      return { name, unit, direction: minimize ? -1 : 1, bounds };
    }
  }
}

export const outcomeName = (outcome?: StudyOutcome): string => metricOf(outcome).name;
export const unitOf = (outcome?: StudyOutcome): Metric["unit"] => metricOf(outcome).unit;
export const betterSign = (outcome?: StudyOutcome): 1 | -1 => metricOf(outcome).direction;

export function isCurveOutcome(outcome: StudyOutcome | undefined): outcome is CurveOutcome {
  return outcome?.kind === "area" || outcome?.kind === "steps";
}
