import type { Random, Range, SettingSpec } from "@crosstrain/core";

export const MAX_DIGITS = 100;

/** The most digits that the operands or multipliers of an easy problem have. */
export const EASY_DIGITS = 3;

export function digitsSetting(about: string): SettingSpec {
  return { type: "range", min: 1, max: MAX_DIGITS, about };
}

export function digitCount(...values: bigint[]): number {
  return Math.max(...values.map((value) => String(value).length));
}

/** The least and the greatest positive number with that many digits. */
export function withDigits([fewest, most]: Range): [min: bigint, max: bigint] {
  return [10n ** BigInt(fewest - 1), 10n ** BigInt(most) - 1n];
}

/** Each length that can hold a multiple is as likely as any other, so a wide range gives short ones too. */
export function drawMultiple(random: Random, factor: bigint, [fewest, most]: Range): bigint | undefined {
  const shortest = Math.max(fewest, digitCount(factor));
  if (shortest > most) return undefined;
  const digits = random.int(shortest, most);
  const [min, max] = withDigits([digits, digits]);
  return factor * random.bigInt((min + factor - 1n) / factor, max / factor);
}
