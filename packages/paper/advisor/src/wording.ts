import { quote } from "@crosstrain/core";

const MAX_LISTED = 12;

/** Other people's names, quoted, and few enough for a message. */
export function listed(names: readonly string[]): string {
  const rest = names.length - MAX_LISTED;
  const shown = names.slice(0, MAX_LISTED).map((name) => quote(name));
  return rest > 0 ? `${shown.join(", ")} and ${rest} more` : shown.join(", ");
}
