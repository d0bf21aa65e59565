export const UNITS = ["year", "month", "week", "day", "hour", "minute", "second"] as const;
export type Unit = (typeof UNITS)[number];

/** Whole numbers of units, as they were written: 2 hours 30 minutes has two parts. */
export type Duration = readonly { amount: number; unit: Unit }[];

/** A month has 28 to 31 days and a year 365 or 366, so a duration has more than one length. */
export type Reading = "lowest" | "usual" | "highest";

const DAY = 86_400;
const FIXED = { second: 1, minute: 60, hour: 3600, day: DAY, week: 7 * DAY };

export const SECONDS: Readonly<Record<Reading, Readonly<Record<Unit, number>>>> = {
  lowest: { ...FIXED, month: 28 * DAY, year: 365 * DAY },
  usual: { ...FIXED, month: 30 * DAY, year: 365 * DAY },
  highest: { ...FIXED, month: 31 * DAY, year: 366 * DAY },
};

const SPELLINGS: Record<Unit, string> = {
  year: "y yr yrs year years",
  month: "mo mos mth mths month months",
  week: "w wk wks week weeks",
  day: "d day days",
  hour: "h hr hrs hour hours",
  minute: "m mn min mins minute minutes",
  second: "s sec secs second seconds",
};

const UNIT_BY_SPELLING = new Map(
  UNITS.flatMap((unit) => SPELLINGS[unit].split(" ").map((spelling) => [spelling, unit] as const)),
);

/** Regular expression source, with no capture, for any spelling of a unit. */
export const UNIT_PATTERN = `(?:${[...UNIT_BY_SPELLING.keys()].join("|")})`;

export function unitNamed(word: string): Unit | undefined {
  return UNIT_BY_SPELLING.get(word.toLowerCase());
}

export function secondsOf(duration: Duration, reading: Reading = "usual"): number {
  const lengths = SECONDS[reading];
  let seconds = 0;
  for (const { amount, unit } of duration) seconds += amount * lengths[unit];
  return seconds;
}

export function amountText(amount: number, unit: Unit): string {
  return `${amount} ${unit}${amount === 1 ? "" : "s"}`;
}

export function durationText(duration: Duration): string {
  return duration.map(({ amount, unit }) => amountText(amount, unit)).join(" ");
}

/** In days, hours, minutes and seconds, which have one length each. */
export function durationOfSeconds(seconds: number): Duration {
  const parts: { amount: number; unit: Unit }[] = [];
  let left = seconds;
  for (const unit of ["day", "hour", "minute", "second"] as const) {
    const amount = Math.floor(left / FIXED[unit]);
    left -= amount * FIXED[unit];
    if (amount > 0) parts.push({ amount, unit });
  }
  return parts.length > 0 ? parts : [{ amount: 0, unit: "second" }];
}
