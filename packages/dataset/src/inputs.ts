import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { FailureError, InputError, messageOf } from "@crosstrain/core";
import { cachePath, sha256OfFile, writeAtomic } from "@crosstrain/files";
import type { InputFile } from "./plan.ts";

export interface Inputs {
  recipeFolder: string;
  /** Where the user keeps the files. It takes the place of the download. */
  folder?: string;
  url?: string;
  sha256: Record<string, string>;
}

const DOWNLOAD_TIMEOUT_MS = 300_000;

async function download(url: string, sha256: string, path: string): Promise<void> {
  let bytes: Uint8Array;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw new FailureError(
      `Could not download ${url} (${cause}). Fetch the files yourself, and name their folder with --input.`,
    );
  }
  const found = createHash("sha256").update(bytes).digest("hex");
  if (found !== sha256) {
    throw new FailureError(
      `${url} has the SHA-256 ${found}, but the recipe pins ${sha256}. It was not used.`,
    );
  }
  await writeAtomic(path, bytes);
}

/** Finds a file that a recipe names. One with a pinned hash is checked, and downloaded if no folder is named. */
export async function locateInput(
  name: string,
  { recipeFolder, folder, url, sha256 }: Inputs,
): Promise<InputFile> {
  const pinned = Object.hasOwn(sha256, name) ? sha256[name] : undefined;
  if (pinned && url && folder === undefined) {
    const path = join(cachePath("inputs", pinned), encodeURIComponent(name));
    if (!existsSync(path) || (await sha256OfFile(path)) !== pinned) {
      await download(`${url.replace(/\/$/, "")}/${name}`, pinned, path);
    }
    return { name, path };
  }
  const path = resolve(folder ?? recipeFolder, name);
  if (!existsSync(path))
    throw new InputError(`There is no file ${path}. Correct the name, or give its folder with --input.`);
  const found = pinned && (await sha256OfFile(path));
  if (found !== pinned) {
    throw new InputError(
      `${path} has the SHA-256 ${found}, but the recipe pins ${pinned}. Use an unchanged copy.`,
    );
  }
  return { name, path };
}
