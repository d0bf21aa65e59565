import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { explainSystemError } from "./system-error.ts";

/**
 * Readers see the old file or the new one, whole, even after a kill. Makes the folder if need be.
 * write-file-atomic would break that promise: on a disk that fills up, it puts a cut file in place and reports success.
 */
export async function writeAtomic(
  file: string,
  content: string | Uint8Array | Iterable<string> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const partial = join(dirname(file), `.${basename(file)}.${randomUUID()}.partial`);
  try {
    await writeFile(partial, content, { flush: true });
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw explainSystemError(Object.assign(error as Error, { path: file }));
  }
}
