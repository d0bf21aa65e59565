import { quote } from "@crosstrain/core";
import type { Complain, KeyPath } from "@crosstrain/files";

export function requireKnown(name: string, known: string[], path: KeyPath, complain: Complain): void {
  if (known.includes(name)) return;
  const choice = known.length > 0 ? `Use one of: ${known.join(", ")}.` : "The file defines none.";
  throw complain(path, `names ${quote(name)}, which is unknown here. ${choice}`);
}
