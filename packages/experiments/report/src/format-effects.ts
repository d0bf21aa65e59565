/** Differences between conditions, as a page writes and colours them. */
import {
  amountOf,
  betterSign,
  type Interval,
  outcomeName,
  signedAmount,
  type StudyComparison,
  type StudyOutcome,
  unitOf,
} from "@crosstrain/results";
import { BLUE, GREEN, GREY, VERMILION } from "./palette.ts";

const VERDICTS: Record<StudyComparison["verdict"], { label: string; colour: string }> = {
  higher: { label: "Higher", colour: BLUE },
  lower: { label: "Lower", colour: VERMILION },
  negligible: { label: "Smaller than matters", colour: GREEN },
  unclear: { label: "Unclear", colour: GREY },
};

/** With its sign, in the outcome's unit. */
export function effectText(difference: number, outcome?: StudyOutcome): string {
  return signedAmount(difference, outcome)
    .replace(/^[+-](0\.0+)$/, "$1")
    .replace("-", "−");
}

/** One condition's own figure. */
export function valueText(value: number, outcome?: StudyOutcome): string {
  return amountOf(value, outcome).replace("-", "−") + (unitOf(outcome) === "points" ? "%" : "");
}

export function valueRange({ low, high }: Interval, outcome?: StudyOutcome): string {
  return [low, high].map((end) => amountOf(end, outcome).replace("-", "−")).join(" to ");
}

/** Blue is the better way, whichever that is. */
export function verdictStyle({ verdict, outcome, guard }: StudyComparison): {
  label: string;
  colour: string;
} {
  if (guard)
    return {
      label: `Guard ${guard.verdict}`,
      colour: { holds: GREEN, fails: VERMILION, unclear: GREY }[guard.verdict],
    };
  const isReversed = betterSign(outcome) === -1 && (verdict === "higher" || verdict === "lower");
  if (!isReversed) return VERDICTS[verdict];
  return verdict === "lower"
    ? { label: "Lower, which is better", colour: BLUE }
    : { label: "Higher, which is worse", colour: VERMILION };
}

export function effectRange({ low, high }: Interval, outcome?: StudyOutcome): string {
  return `${effectText(low, outcome)} to ${effectText(high, outcome)}`;
}

export function effectTick(outcome?: StudyOutcome): (difference: number) => string {
  return (difference) => effectText(difference, outcome).replace(/\.?0+$/, "") || "0";
}

export function unitName(outcome?: StudyOutcome): string {
  return unitOf(outcome).replace("points", "percentage points") || "its own unit";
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
    case "loss":
      return "Loss is the model's surprise at the held-out solutions. Lower is better.";
    case "score":
      return outcome.minimize ? `Lower is better in ${outcomeName(outcome)}.` : undefined;
    case "area":
      return `The area under a learning curve is its mean height over the run, so learning early ${betterSign(outcome) === 1 ? "raises" : "lowers"} it.`;
    case "steps":
      return "Steps to a threshold count the training until the learning curve first reaches it. Fewer are better.";
    default:
      return undefined;
  }
}
