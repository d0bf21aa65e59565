import { type Bytes, peek, type Peeked } from "./bytes.ts";
import { MAX_LINE_LENGTH } from "./lines.ts";
import { decodeText, type TextOptions, withPlainLineEnds } from "./text.ts";

/** Text with `\n` line ends, whose start tells its format. */
export interface TextSource extends Peeked<string> {
  /** For messages. */
  name: string;
}

/** How much of a file's start is searched for its format and its header, in characters. */
const HEAD_LENGTH = 2 ** 16;

export const TOO_LONG = `This row is longer than the limit of ${MAX_LINE_LENGTH} characters.`;

/** A first line that is a whole JSON object settles the format, so a pipe's next line need not be waited for. */
export function opensWithJsonLine(head: string): boolean {
  return /^\s*\{[^\n]*\}[ \t]*\n/.test(head);
}

function isEnough(head: string): boolean {
  // Rollouts are long, so a first line that opens an object is seen to its end.
  const wanted = head.startsWith("{") && !head.includes("\n") ? MAX_LINE_LENGTH / 4 : HEAD_LENGTH;
  return head.length >= wanted || opensWithJsonLine(head);
}

export async function openText(bytes: Bytes, name: string, { encoding }: TextOptions): Promise<TextSource> {
  const remedy =
    "If the file is text, save it as UTF-8 or name its encoding: with --encoding, or `encoding` in a recipe or a " +
    "study. Excel's plain CSV is windows-1252 in most Western countries.";
  const chunks = withPlainLineEnds(decodeText(bytes, name, { encoding, remedy }));
  return { name, ...(await peek(chunks, (parts) => parts.join(""), isEnough)) };
}
