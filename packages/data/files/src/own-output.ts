/** A command replaces only a file that crosstrain wrote. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { InputError } from "@crosstrain/core";
import { cachePath } from "./cache-path.ts";
import { sha256OfFile } from "./sha256.ts";
import { writeAtomic } from "./write-atomic.ts";

const MARK_WITHIN = 2 ** 14;

/** Where the cache keeps the digest of what was last written to a path. */
const receiptOf = (file: string): string =>
  cachePath("written", createHash("sha256").update(resolve(file)).digest("hex"));

/**
 * Stops if writing the file would lose someone's work. A file is ours if its start shows `mark`, or if it is as
 * `writeOutput` left it. Call this before long work too.
 */
export async function refuseForeignFile(file: string, mark?: RegExp): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  if (!found || (found.isFile() && found.size === 0)) return;
  if (found.isFile()) {
    if (mark?.test(await text(createReadStream(file, { end: MARK_WITHIN })))) return;
    const receipt = await readFile(receiptOf(file), "utf8").catch(() => undefined);
    if (receipt !== undefined && receipt === (await sha256OfFile(file))) return;
  }
  throw new InputError(
    `${file} exists, and is not as crosstrain wrote it. Remove it, or choose another name.`,
  );
}

/** `writeAtomic` for a file that the user names, and whose format has no room for a mark. */
export async function writeOutput(file: string, content: Parameters<typeof writeAtomic>[1]): Promise<void> {
  await refuseForeignFile(file);
  await writeAtomic(file, content);
  // Without the receipt, the next run only asks for the file to be removed.
  await writeAtomic(receiptOf(file), await sha256OfFile(file)).catch(() => {});
}
