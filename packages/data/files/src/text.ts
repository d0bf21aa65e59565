import { InputError, quote } from "@crosstrain/core";
// Node's own decoder reads windows-1252, which Excel saves, as Latin-1 in some releases.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { type Bytes, displayName, openBytes } from "./bytes.ts";

export interface TextOptions {
  /** A label of the WHATWG Encoding Standard, such as `windows-1252`. A byte-order mark overrules it. Default: UTF-8. */
  encoding?: string;
}

export class BadTextError extends InputError {
  /** The only fault is a last character that is not whole, as a killed writer may leave it. */
  isCutShort = false;
}

/** Python's names, such as `latin_1`, `cp932` and `utf-8-sig`, are taken too. */
function encodingNamed(label: string): string {
  const plain = label.toLowerCase().replace(/[-_]sig$/, "");
  const spellings = [
    plain,
    plain.replaceAll("_", "-"),
    plain.replace(/[-_]/g, ""),
    plain.replace(/^cp/, "ms"),
  ];
  const name = spellings.map(normalizeEncoding).find((found) => found && found !== "replacement");
  if (name) return name;
  throw new InputError(
    `${quote(label)} is not an encoding that we know. Give one such as utf-8, utf-16le, windows-1252, macintosh, shift_jis or gbk.`,
  );
}

/** UTF-16 without a mark has always been read, and no strict decoder tells it: its first ASCII character has a zero byte. */
function unmarkedEncoding([first, second]: Uint8Array): string {
  return first && second === 0 ? "utf-16le" : first === 0 && second ? "utf-16be" : "utf-8";
}

function lineEndsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Streams text without its byte-order mark. `remedy` ends the message about bytes that are not text. */
export async function* decodeText(
  { head, chunks }: Bytes,
  name: string,
  { encoding, remedy = "Save the file as UTF-8." }: TextOptions & { remedy?: string } = {},
): AsyncGenerator<string> {
  const unmarked = encoding === undefined ? unmarkedEncoding(head) : encodingNamed(encoding);
  const decoder = new TextDecoder(getBOMEncoding(head) ?? unmarked, { fatal: true });
  let line = 1;
  const decode = (bytes?: Buffer): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      line += lineEndsIn(/^\ufffd*([^\ufffd]*)/.exec(new TextDecoder(decoder.encoding).decode(bytes))![1]!);
      const message = `${name}:${line}: these bytes are not ${decoder.encoding.toUpperCase()} text. ${remedy}`;
      throw Object.assign(new BadTextError(message), { isCutShort: bytes === undefined });
    }
  };
  for await (const bytes of chunks) {
    const text = decode(bytes);
    line += lineEndsIn(text);
    yield text;
  }
  yield decode();
}

/** Streams a UTF-8 or UTF-16 file. */
export async function* readTextChunks(file: string): AsyncGenerator<string> {
  yield* decodeText(await openBytes(file), displayName(file));
}

/** Turns CRLF and CR into `\n`. */
export async function* withPlainLineEnds(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const chunk of chunks) {
    yield (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).replace(/\r\n?/g, "\n");
    if (chunk !== "") afterReturn = chunk.endsWith("\r");
  }
}

/** A whole file, with `\n` line ends. */
export async function readText(file: string, maxLength: number): Promise<string> {
  let text = "";
  for await (const chunk of withPlainLineEnds(readTextChunks(file))) {
    text += chunk;
    if (text.length > maxLength) {
      throw new InputError(`${displayName(file)}: longer than the limit of ${maxLength} characters.`);
    }
  }
  return text;
}
