import { createReadStream } from "node:fs";
import { InputError } from "@crosstrain/core";
import { explainSystemError } from "./system-error.ts";

/** The name that stands for standard input. */
export const STANDARD_INPUT = "-";

export const MAX_LINE_LENGTH = 16 * 2 ** 20;

export function displayName(file: string): string {
  return file === STANDARD_INPUT ? "standard input" : file;
}

/** By byte-order mark, or else by the zero byte that UTF-16 gives an ASCII first character. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

/** Streams a UTF-8 or UTF-16 file without its byte-order mark. Bytes that are neither become U+FFFD. */
export async function* readTextChunks(file: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const bytes of (file === STANDARD_INPUT
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(encodingOf(bytes));
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    throw explainSystemError(error, file);
  }
  if (decoder) yield decoder.decode();
}

/** A whole file, with `\n` line ends. */
export async function readText(file: string, maxLength: number): Promise<string> {
  let text = "";
  for await (const chunk of readTextChunks(file)) {
    text += chunk;
    if (text.length > maxLength) {
      throw new InputError(`${displayName(file)}: longer than the limit of ${maxLength} characters.`);
    }
  }
  return text.replace(/\r\n?/g, "\n");
}

/** Lines count from 1. A line past the length limit comes as a fault, so that the others are not lost. */
export type Line = { line: number; text: string } | { line: number; fault: string };

/** Streams lines that end in LF, CRLF or CR. */
export async function* readLines(file: string, maxLength = MAX_LINE_LENGTH): AsyncGenerator<Line> {
  let line = 0;
  let open = "";
  let afterReturn = false;
  const close = (text: string): Line =>
    text.length > maxLength
      ? { line: ++line, fault: `longer than the limit of ${maxLength} characters` }
      : { line: ++line, text };
  for await (const chunk of readTextChunks(file)) {
    const pieces = (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).split(/\r\n?|\n/);
    if (chunk !== "") afterReturn = chunk.endsWith("\r");
    const last = pieces.pop()!;
    for (const piece of pieces) {
      yield close(open + piece);
      open = "";
    }
    if (open.length <= maxLength) open += last;
  }
  if (open !== "") yield close(open);
}
