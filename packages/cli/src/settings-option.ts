import { createRequire } from "node:module";
import { InvalidArgumentError, Option } from "commander";

function readSettings(text: string, earlier: object = {}): Record<string, unknown> {
  // Loaded here, so that a command without the option does not wait for it.
  const { parseDocument } = createRequire(import.meta.url)("yaml") as typeof import("yaml");
  const pairs = text.replace(/(^|,)\s*(\w+)\s*[=:]\s*/g, "$1 $2: ");
  const document = parseDocument(text.trimStart().startsWith("{") ? text : `{${pairs}}`);
  if (document.errors.length > 0)
    throw new InvalidArgumentError("Give JSON, or pairs such as 'terms: [1, 9], carry: true'.");
  return { ...earlier, ...(document.toJS() as object) };
}

export function settingsOption(): Option {
  return new Option(
    "--settings <pairs>",
    "changes to the level's settings, as JSON or as 'key: value, key: value'; can be repeated",
  ).argParser(readSettings);
}
