import { messageOf } from "@crosstrain/core";
import { readLines } from "./text.ts";

export type JsonLine = { line: number; value: unknown } | { line: number; fault: string };

/** Streams JSON Lines. Blank lines are skipped; a bad line comes as a fault, and reading goes on. */
export async function* readJsonLines(file: string): AsyncGenerator<JsonLine> {
  for await (const entry of readLines(file)) {
    if ("fault" in entry) {
      yield entry;
      continue;
    }
    // Trimming also drops the byte-order marks of files that were joined together.
    const text = entry.text.trim();
    if (text !== "") yield parseLine(entry.line, text);
  }
}

function parseLine(line: number, text: string): JsonLine {
  try {
    return { line, value: JSON.parse(text) };
  } catch (error) {
    return { line, fault: `not JSON (${messageOf(error)})` };
  }
}
