/** Differences between conditions, as a page writes and colours them. */
import {
  type Interval,
  signedAmount,
  type StudyComparison,
  type StudyOutcome,
  unitOf,
} from "@crosstrain/results";
import { BLUE, GREEN, GREY, VERMILION } from "./palette.ts";

export const VERDICTS: Record<StudyComparison["verdict"], { label: string; colour: string }> = {
  higher: { label: "Higher", colour: BLUE },
  lower: { label: "Lower", colour: VERMILION },
  negligible: { label: "Smaller than matters", colour: GREEN },
  unclear: { label: "Cannot be told from noise", colour: GREY },
};

/** With its sign, in percentage points or in steps. */
export function effectText(difference: number, outcome?: StudyOutcome): string {
  return signedAmount(difference, outcome)
    .replace(/^[+-]0\.0$/, "0.0")
    .replace("-", "−");
}

export function effectRange({ low, high }: Interval, outcome?: StudyOutcome): string {
  return `${effectText(low, outcome)} to ${effectText(high, outcome)}`;
}

export function effectTick(outcome?: StudyOutcome): (difference: number) => string {
  return (difference) => effectText(difference, outcome).replace(/\.0$/, "");
}

export function unitName(outcome?: StudyOutcome): string {
  return unitOf(outcome) === "steps" ? "steps" : "percentage points";
}

/** Holds zero and every value, with a little room on each side. */
export function effectDomain(values: readonly number[], outcome?: StudyOutcome): [number, number] {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const margin = Math.max(unitOf(outcome) === "steps" ? 1 : 0.01, (high - low) * 0.04);
  return [low - margin, high + margin];
}

/** Accuracy needs none. */
export function outcomeMeaning(outcome: StudyOutcome | undefined): string | undefined {
  switch (outcome?.kind) {
    case "pass@k":
      return `pass@${outcome.k} is the chance that at least one of ${outcome.k} tries solves a problem.`;
    case "area":
      return "The area under a learning curve is its mean height over the run, so learning early raises it.";
    case "steps":
      return "Steps to a threshold count the training until the learning curve first reaches it. Fewer are better.";
    default:
      return undefined;
  }
}
