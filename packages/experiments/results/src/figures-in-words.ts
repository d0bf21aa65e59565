/** How the terminal, the report and the Hub's card all write a figure. */
import { type Interval, type StudyOutcome, unitOf } from "./outcomes.ts";
import type { StudyEstimate, StudySweep } from "./study-results.ts";

const MAX_LISTED = 12;

export function percentOf(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** Without its unit. */
export function amountOf(value: number, outcome?: StudyOutcome): string {
  const unit = unitOf(outcome);
  if (unit === "points") return (value * 100).toFixed(1);
  return value.toFixed(unit === "steps" || Math.abs(value) >= 10 ? 1 : 3);
}

export function signedAmount(difference: number, outcome?: StudyOutcome): string {
  return `${difference > 0 ? "+" : ""}${amountOf(difference, outcome)}`;
}

export function withUnit(amount: string, outcome?: StudyOutcome): string {
  return `${amount} ${unitOf(outcome)}`.trim();
}

export function signedInterval({ low, high }: Interval, outcome?: StudyOutcome): string {
  return `${signedAmount(low, outcome)} to ${signedAmount(high, outcome)}`;
}

/** Such as `95% interval`. Fewer than six seeds give less. */
export function intervalName({ confidence = 0.95 }: Pick<StudyEstimate, "confidence">): string {
  return `${Math.floor(confidence * 100 + 1e-9)}% interval`;
}

export function listed(items: readonly (string | number)[]): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).join(", ") + more;
}

/** What a sweep varies, for the middle of a sentence. Its name is such as "Share of mazes" or "steps of mixed". */
export function sweptThing({ name }: StudySweep): string {
  return `the ${name.replace(/^Share of /, "share of ")}`;
}

export function sweptValue(key: string, value: StudySweep["points"][number]["value"]): string {
  return key === "share" && typeof value === "number" ? percentOf(value) : String(value);
}
