import { messageOf } from "@crosstrain/core";
import { readLines } from "./lines.ts";
import { BadTextError } from "./text.ts";

export type JsonLine = { line: number; value: unknown } | { line: number; fault: string };

/**
 * Streams the JSON Lines that we write ourselves; `readRecords` is for users' files. Blank lines are skipped. A bad
 * line comes as a fault, and reading goes on.
 */
export async function* readJsonLines(file: string): AsyncGenerator<JsonLine> {
  let line = 0;
  try {
    for await (const entry of readLines(file)) {
      line = entry.line;
      if ("fault" in entry) yield entry;
      // Trimming also drops the byte-order marks of files that were joined together.
      else if (entry.text.trim() !== "") yield parseLine(line, entry.text.trim());
    }
  } catch (error) {
    if (!(error instanceof BadTextError && error.isCutShort)) throw error;
    yield { line: line + 1, fault: "cut short within a character" };
  }
}

function parseLine(line: number, text: string): JsonLine {
  try {
    return { line, value: JSON.parse(text) };
  } catch (error) {
    return { line, fault: `not JSON (${messageOf(error)})` };
  }
}
