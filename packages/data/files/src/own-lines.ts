import { FailureError } from "@crosstrain/core";
import { readJsonLines } from "./json-lines.ts";

/** JSON Lines that a stage wrote itself, so that their shape needs no check. */
export async function* readOwnLines<Line>(file: string): AsyncGenerator<Line> {
  for await (const entry of readJsonLines(file)) {
    if ("fault" in entry) {
      throw new FailureError(`${file}:${entry.line}: ${entry.fault}. Delete its folder and run again.`);
    }
    yield entry.value as Line;
  }
}
