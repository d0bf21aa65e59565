import type { DataUse } from "@crosstrain/backends";
import type { InputError } from "@crosstrain/core";

/** A split that a study reads, with the place in its file that asks for it. */
export interface Use extends Pick<DataUse, "config" | "split" | "optional" | "isHeldOut"> {
  /** RL trains on it. */
  isRewarded?: boolean;
  complain(message: string): InputError;
}

export function firstOfEach(uses: readonly Use[]): Use[] {
  return uses.filter(({ config }, at) => uses.findIndex((other) => other.config === config) === at);
}
