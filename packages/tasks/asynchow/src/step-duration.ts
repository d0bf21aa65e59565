import { InputError, quote, Rational } from "@crosstrain/core";
import { type DurationPart, readDuration } from "./read-duration.ts";
import { type Duration, durationOfSeconds, SECONDS, unitNamed } from "./units.ts";

const MAX_LENGTH = 200;

function wholeParts({ amount, unit }: DurationPart, text: string): Duration {
  if (amount.isInteger) return [{ amount: Number(amount.numerator), unit }];
  if (unit === "month" || unit === "year") {
    throw new InputError(`${quote(text)} has no one length. Give whole ${unit}s, or give it in days.`);
  }
  const seconds = amount.times(Rational.of(SECONDS.usual[unit]));
  if (!seconds.isInteger) throw new InputError(`${quote(text)} is not a whole number of seconds.`);
  return durationOfSeconds(Number(seconds.numerator));
}

/** A step's duration, in any spelling that an answer may have. `1.5 hours` becomes 1 hour 30 minutes. */
export function parseStepDuration(written: string): Duration {
  const text = written.trim();
  // Nearly every duration of a prompt has this form, which needs no fractions.
  const plain = /^(\d{1,15}) ([a-z]+)$/.exec(text);
  const unit = plain && unitNamed(plain[2]!);
  if (unit) return [{ amount: Number(plain[1]), unit }];

  const read = text.length <= MAX_LENGTH ? readDuration(text) : undefined;
  if (read?.end !== text.length) {
    throw new InputError(`${quote(text)} is not a duration. Give a number and a unit, such as "10 minutes".`);
  }
  const parts = read.parts.flatMap((part) => wholeParts(part, text));
  return parts.some(({ amount }) => amount > 0) ? parts.filter(({ amount }) => amount > 0) : parts.slice(-1);
}
