import type { Random, Range, SettingSpec } from "@crosstrain/core";

export const MAX_DIGITS = 100;

/** The most digits that the operands or multipliers of an easy problem have. */
export const EASY_DIGITS = 3;

export function digitsSetting(about: string): SettingSpec {
  return { type: "range", min: 1, max: MAX_DIGITS, about };
}

export function digitCount(value: bigint): number {
  return String(value).length;
}

const powersOfTen: bigint[] = [];

function powerOfTen(exponent: number): bigint {
  return (powersOfTen[exponent] ??= 10n ** BigInt(exponent));
}

/** The least and the greatest positive number with that many digits. */
export function withDigits([fewest, most]: Range): [min: bigint, max: bigint] {
  return [powerOfTen(fewest - 1), powerOfTen(most) - 1n];
}

/** Both ends are included. Small ranges, which are the usual ones, take one random word and no big arithmetic. */
export function drawBetween(random: Random, min: bigint, max: bigint): bigint {
  return max < 1_000_000n ? BigInt(random.int(Number(min), Number(max))) : random.bigInt(min, max);
}

/** Each length that can hold a multiple is as likely as any other, so a wide range gives short ones too. */
export function drawMultiple(random: Random, factor: bigint, [fewest, most]: Range): bigint | undefined {
  let shortest = fewest;
  while (powerOfTen(shortest) <= factor) shortest++;
  if (shortest > most) return undefined;
  const digits = random.int(shortest, most);
  const least = (powerOfTen(digits - 1) + factor - 1n) / factor;
  return factor * drawBetween(random, least, (powerOfTen(digits) - 1n) / factor);
}
