import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError, messageOf } from "@crosstrain/core";
import { explainSystemError } from "./system-error.ts";

/** The name that stands for standard input. */
export const STANDARD_INPUT = "-";

export function displayName(file: string): string {
  return file === STANDARD_INPUT ? "standard input" : file;
}

/** A stream whose start has been seen. It is read once, so that it may be a pipe. */
export interface Peeked<T> {
  head: T;
  /** All of it, from `head` on. */
  chunks: AsyncGenerator<T>;
  close(): Promise<unknown>;
}

/** Reads on until `isEnough` says so, or the stream ends. */
export async function peek<T>(
  rest: AsyncGenerator<T>,
  join: (parts: T[]) => T,
  isEnough: (head: T) => boolean,
): Promise<Peeked<T>> {
  let head = join([]);
  while (!isEnough(head)) {
    const next = await rest.next();
    if (next.done) break;
    head = join([head, next.value]);
  }
  async function* chunks(): AsyncGenerator<T> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return { head, chunks: chunks(), close: () => rest.return(undefined) };
}

export interface Bytes extends Peeked<Buffer> {
  /** The bytes are not those on the disk. */
  isUnpacked: boolean;
}

/** Enough to tell any format that we know by its first bytes. */
const MAGIC_LENGTH = 6;

function peekBytes(stream: AsyncIterable<Buffer>, file: string): Promise<Peeked<Buffer>> {
  async function* explained(): AsyncGenerator<Buffer> {
    try {
      yield* stream;
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw explainSystemError(error, file);
      throw new InputError(
        `${displayName(file)}: the gzip data is cut short or damaged (${messageOf(error)}).`,
      );
    }
  }
  return peek<Buffer>(explained(), Buffer.concat, (head) => head.length >= MAGIC_LENGTH);
}

/** A file or a pipe, unpacked if it is gzip. */
export async function openBytes(file: string): Promise<Bytes> {
  const stored = await peekBytes(file === STANDARD_INPUT ? process.stdin : createReadStream(file), file);
  if (stored.head[0] !== 0x1f || stored.head[1] !== 0x8b) return { ...stored, isUnpacked: false };
  // The pipeline hands any error to its last stream, where the reader meets it.
  const unpacked = pipeline(Readable.from(stored.chunks), createGunzip({ chunkSize: 2 ** 16 }), () => {});
  return { ...(await peekBytes(unpacked, file)), isUnpacked: true };
}
