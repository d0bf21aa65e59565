import type { Ranged } from "@crosstrain/advisor";
import { percent } from "@crosstrain/core";

export function rateText({ mean, low, high }: Ranged): string {
  return `${percent(mean)} (${percent(low)} to ${percent(high)})`;
}
