import { readFile, stat } from "node:fs/promises";
import { cachePath } from "./cache-path.ts";
import { sha256OfFile } from "./sha256.ts";
import { writeAtomic } from "./write-atomic.ts";
import { fingerprint } from "./fingerprint.ts";

const REMEMBERED_FROM_BYTES = 2 ** 26;

/** A model's weights take many seconds to hash, so a large file is read again only once it has been touched. */
export async function digestOf(file: string): Promise<string> {
  const { size, ino, mtimeMs, ctimeMs } = await stat(file);
  if (size < REMEMBERED_FROM_BYTES) return sha256OfFile(file);
  const memory = cachePath("digests", fingerprint([file, size, ino, mtimeMs, ctimeMs]));
  const remembered = await readFile(memory, "utf8").catch(() => undefined);
  if (remembered) return remembered;
  const digest = await sha256OfFile(file);
  // A cache that cannot be written costs only time.
  await writeAtomic(memory, digest).catch(() => {});
  return digest;
}
