import { InputError } from "@crosstrain/core";

/**
 * Stops at a stored value whose `formatVersion` is past the newest that this release reads. Call it before the
 * schema, whose complaint about some new key would hide the cause. `place`, such as a file's name, opens the message.
 */
export function refuseNewerFormat(value: unknown, newest: number, place: string): void {
  const version = Number((value as { formatVersion?: unknown } | null | undefined)?.formatVersion);
  if (version > newest) {
    throw new InputError(
      `${place}: format version ${version} is newer than this release reads (${newest}), so it comes from a newer crosstrain. Upgrade crosstrain.`,
    );
  }
}
