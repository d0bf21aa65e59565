import { readTextChunks, withPlainLineEnds } from "./text.ts";

/** Of one line, row or JSON value, in characters. */
export const MAX_LINE_LENGTH = 16 * 2 ** 20;

/** Lines count from 1. A line past the length limit comes as a fault, so that the others are not lost. */
export type Line = { line: number; text: string } | { line: number; fault: string };

/**
 * Splits text at `\n`. No library keeps the promise above: `node:readline` holds a line of any length, and split2
 * either stops at a long one or drops it without a word.
 */
export async function* splitLines(
  chunks: AsyncIterable<string>,
  maxLength = MAX_LINE_LENGTH,
): AsyncGenerator<Line> {
  let line = 0;
  let open = "";
  const close = (text: string): Line =>
    text.length > maxLength
      ? { line: ++line, fault: `longer than the limit of ${maxLength} characters` }
      : { line: ++line, text };
  for await (const chunk of chunks) {
    const pieces = chunk.split("\n");
    const last = pieces.pop()!;
    for (const piece of pieces) {
      yield close(open + piece);
      open = "";
    }
    if (open.length <= maxLength) open += last;
  }
  if (open !== "") yield close(open);
}

/** Streams lines that end in LF, CRLF or CR. */
export function readLines(file: string, maxLength = MAX_LINE_LENGTH): AsyncGenerator<Line> {
  return splitLines(withPlainLineEnds(readTextChunks(file)), maxLength);
}
