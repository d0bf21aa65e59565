/** How the terminal, the report and the Hub's card all name an outcome and write a figure. */
import type { StudyOutcome } from "./design.ts";
import type { Interval, StudyComparison, StudyEstimate, StudySweep } from "./study-results.ts";

export function percentOf(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

export function outcomeName(outcome: StudyOutcome = { kind: "accuracy" }): string {
  switch (outcome.kind) {
    case "accuracy":
      return "accuracy";
    case "pass@k":
      return `pass@${outcome.k}`;
    case "area":
      return `area under the ${outcome.metric ?? "learning"} curve`;
    case "steps":
      return `steps to ${outcome.metric ? `${outcome.metric} of ${outcome.threshold}` : percentOf(outcome.threshold)}`;
  }
}

export function unitOf(outcome: StudyOutcome | undefined): "steps" | "points" {
  return outcome?.kind === "steps" ? "steps" : "points";
}

/** In steps or in percentage points, without the unit. */
export function amountOf(difference: number, outcome?: StudyOutcome): string {
  return (unitOf(outcome) === "steps" ? difference : difference * 100).toFixed(1);
}

export function signedAmount(difference: number, outcome?: StudyOutcome): string {
  return `${difference > 0 ? "+" : ""}${amountOf(difference, outcome)}`;
}

export function signedInterval({ low, high }: Interval, outcome?: StudyOutcome): string {
  return `${signedAmount(low, outcome)} to ${signedAmount(high, outcome)}`;
}

/** The interval that holds if other seeds behave like those that ran. */
export function steadyInterval({ steady, low, high }: StudyEstimate): Interval {
  return steady ?? { low, high };
}

/** What a sweep varies, for the middle of a sentence. Its name is such as "Share of mazes" or "steps of mixed". */
export function sweptThing({ name }: StudySweep): string {
  return `the ${name.replace(/^Share of /, "share of ")}`;
}

export function sweptValue(key: string, value: StudySweep["points"][number]["value"]): string {
  return key === "share" && typeof value === "number" ? percentOf(value) : String(value);
}

/** The interval that a comparison's verdict rests on. */
export function verdictInterval({ sequential, difference }: StudyComparison): Interval {
  return sequential ?? steadyInterval(difference);
}

/** That interval, also allowing for a collapse that no seed has shown. */
export function anySeedInterval({ sequentialForAnySeed, difference }: StudyComparison): Interval | undefined {
  return sequentialForAnySeed ?? (difference.steady && { low: difference.low, high: difference.high });
}
