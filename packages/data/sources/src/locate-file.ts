import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { FailureError, InputError, messageOf } from "@crosstrain/core";
import { cachePath, fingerprint, sha256OfFile, writeAtomic } from "@crosstrain/files";

export interface FileOrigin {
  /** The folder of the study or the recipe. */
  home: string;
  /** Where the user keeps the files. It takes the place of the download. */
  folder?: string;
  url?: string;
  sha256?: Record<string, string>;
}

interface Download {
  sha256?: string;
  headers?: Record<string, string>;
  /** Ends the message about a failure. */
  remedy: string;
}

/** Nothing is left at `path` unless the whole file came, with the hash that is pinned. */
export async function download(
  url: string,
  path: string,
  { sha256, headers, remedy }: Download,
): Promise<void> {
  async function* checked(): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    try {
      const response = await fetch(url, { headers });
      if (!response.ok) throw new Error(`status ${response.status}`);
      for await (const bytes of response.body ?? []) {
        hash.update(bytes);
        yield bytes;
      }
    } catch (error) {
      throw new FailureError(
        `Could not download ${url} (${messageOf((error as Error).cause ?? error)}). ${remedy}`,
      );
    }
    const found = hash.digest("hex");
    if (sha256 && found !== sha256)
      throw new FailureError(`${url} has the SHA-256 ${found}, but ${sha256} is pinned. It was not used.`);
  }
  await writeAtomic(path, checked());
}

/**
 * The path of a file that a study or a recipe names. An address is downloaded once, and a pinned hash is checked.
 * `folderKey` is how the user names a folder, for messages.
 */
export async function locateFile(
  name: string,
  { home, folder, url, sha256 = {} }: FileOrigin,
  folderKey = "`folder`",
): Promise<string> {
  const pinned = Object.hasOwn(sha256, name) ? sha256[name] : undefined;
  const address = /^https?:\/\//.test(name) ? name : url && `${url.replace(/\/$/, "")}/${name}`;
  const bareName = address && basename(new URL(address).pathname);
  if (address && folder === undefined) {
    const path = cachePath("inputs", pinned ?? fingerprint(address), bareName || "rows");
    if (!existsSync(path) || (pinned && (await sha256OfFile(path)) !== pinned)) {
      const remedy = `Fetch the files yourself, and name their folder with ${folderKey}.`;
      await download(address, path, { sha256: pinned, remedy });
    }
    return path;
  }
  const base = resolve(home, folder ?? ".");
  // Files that were fetched by hand lie side by side, whatever folders their addresses have.
  const places = [
    ...(address === name ? [] : [resolve(base, name)]),
    ...(bareName ? [join(base, bareName)] : []),
  ];
  const path = places.find((place) => existsSync(place));
  if (path === undefined)
    throw new InputError(
      `There is no file ${places[0]}. Correct the name, or give its folder with ${folderKey}.`,
    );
  const found = pinned && (await sha256OfFile(path));
  if (found !== pinned)
    throw new InputError(`${path} has the SHA-256 ${found}, but ${pinned} is pinned. Use an unchanged copy.`);
  return path;
}
