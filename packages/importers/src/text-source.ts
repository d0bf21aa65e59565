import { InputError } from "@crosstrain/core";
import { displayName, readTextChunks } from "@crosstrain/files";
import { HEAD_LENGTH, MAX_RECORD_LENGTH } from "./limits.ts";

/** A text file with `\n` line ends, read once, so that it may be a pipe. */
export interface TextSource {
  /** For messages. */
  name: string;
  /** The start of the text. `chunks` gives it again. */
  head: string;
  chunks: AsyncGenerator<string>;
  close(): Promise<unknown>;
}

async function* withPlainLineEnds(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const chunk of chunks) {
    yield (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).replace(/\r\n?/g, "\n");
    if (chunk !== "") afterReturn = chunk.endsWith("\r");
  }
}

export async function openText(file: string): Promise<TextSource> {
  const rest = withPlainLineEnds(readTextChunks(file));
  let head = "";
  while (head.length < HEAD_LENGTH) {
    const next = await rest.next();
    if (next.done) break;
    head += next.value;
  }
  async function* chunks(): AsyncGenerator<string> {
    yield head;
    yield* rest;
  }
  return { name: displayName(file), head, chunks: chunks(), close: () => rest.return(undefined) };
}

export function tooLong(name: string, line: number): InputError {
  return new InputError(
    `${name}:${line}: this row is longer than the limit of ${MAX_RECORD_LENGTH} characters.`,
  );
}

/** Lines count from 1, and come trimmed. Blank ones, and the fences of text copied from a chat, are left out. */
export async function* linesOf({ name, chunks }: TextSource): AsyncGenerator<{ line: number; text: string }> {
  let line = 0;
  let open = "";
  const kept = (raw: string): { line: number; text: string }[] => {
    const text = raw.trim();
    line++;
    return text === "" || text.startsWith("```") ? [] : [{ line, text }];
  };
  for await (const chunk of chunks) {
    const pieces = chunk.split("\n");
    pieces[0] = open + pieces[0]!;
    if (pieces[0].length > MAX_RECORD_LENGTH) throw tooLong(name, line + 1);
    open = pieces.pop()!;
    yield* pieces.flatMap(kept);
  }
  yield* kept(open);
}
