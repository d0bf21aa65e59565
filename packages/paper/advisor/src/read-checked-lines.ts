import { counted, InputError } from "@crosstrain/core";
import { displayName, type RecordFault } from "@crosstrain/files";

const MAX_NAMED = 20;

/**
 * Streams the rows of files through `check`, which throws an `InputError` that opens with `place`. Bad lines are named
 * together at the end, and fail the run: a verdict on part of the evidence could be the opposite of the true one.
 */
export async function* readCheckedLines<Row extends { line: number }, T>(
  files: readonly string[],
  read: (file: string) => AsyncIterable<Row | RecordFault>,
  check: (row: Row, place: string) => T,
): AsyncGenerator<T> {
  const faults: string[] = [];
  let count = 0;
  for (const file of new Set(files)) {
    for await (const entry of read(file)) {
      const place = `${displayName(file)}, line ${entry.line}`;
      let checked: T;
      try {
        if ("fault" in entry) throw new InputError(`${place}: ${entry.fault}`);
        checked = check(entry, place);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (++count <= MAX_NAMED) faults.push(error.message);
        continue;
      }
      if (count === 0) yield checked;
    }
  }
  if (count === 1) throw new InputError(faults[0]);
  if (count > 1) {
    const heading = `${counted(count, "bad line")}${count > MAX_NAMED ? `. The first ${MAX_NAMED}` : ""}:`;
    throw new InputError([heading, ...faults].join("\n  "));
  }
}
