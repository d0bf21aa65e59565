import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { FailureError, InputError, messageOf } from "@crosstrain/core";
import { cachePath, fingerprint, huggingFaceTokenFile, writeAtomic } from "@crosstrain/files";
import { z } from "zod";
import { download } from "./locate-file.ts";
import type { Repository } from "./repository.ts";

const listingSchema = z.object({
  sha: z.string().regex(/^[0-9a-f]{40}$/),
  siblings: z.array(z.object({ rfilename: z.string() })),
});
type Listing = z.infer<typeof listingSchema>;

const REMEDY = "Check the network and HF_ENDPOINT, or name a copy of the repository with `folder`.";

async function authorization(): Promise<Record<string, string>> {
  const saved = process.env.HF_TOKEN || (await readFile(huggingFaceTokenFile(), "utf8").catch(() => ""));
  // A malformed token would be quoted in fetch's error.
  return /^[!-~]+$/.test(saved.trim()) ? { Authorization: `Bearer ${saved.trim()}` } : {};
}

async function fetchListing(endpoint: string, id: string, revision: string): Promise<Listing> {
  const url = `${endpoint}/api/datasets/${id}/revision/${encodeURIComponent(revision)}`;
  const response = await fetch(url, { headers: await authorization() }).catch((error: Error) => {
    throw new FailureError(`Could not reach ${endpoint} (${messageOf(error.cause ?? error)}). ${REMEDY}`);
  });
  if ([401, 403, 404].includes(response.status)) {
    throw new InputError(
      `The Hub has no dataset ${id} at the revision ${revision}, or it is private or gated (status ${response.status}). ` +
        "Check both, or set HF_TOKEN.",
    );
  }
  const listing = listingSchema.safeParse(await response.json().catch(() => undefined));
  if (listing.success) return listing.data;
  throw new FailureError(`${url} gave no list of files (status ${response.status}). ${REMEDY}`);
}

export interface HubDataset extends Repository {
  commit: string;
  /** Downloads a file once, and gives its place in the cache. */
  fetchFile(path: string): Promise<string>;
}

/** A branch or a tag is looked up once and then remembered, so that a study's rows do not move under it. */
export async function openHubDataset(id: string, revision = "main"): Promise<HubDataset> {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const memory = (name: string): string =>
    cachePath("hub", id.replace("/", "--"), `${fingerprint([endpoint, name])}.json`);
  const isKnown = existsSync(memory(revision));
  const listing = isKnown
    ? listingSchema.parse(JSON.parse(await readFile(memory(revision), "utf8")))
    : await fetchListing(endpoint, id, revision);
  const { sha: commit, siblings } = listing;
  if (!isKnown)
    for (const name of [commit, revision]) await writeAtomic(memory(name), JSON.stringify(listing));

  async function fetchFile(path: string): Promise<string> {
    const segments = path.split("/").map(encodeURIComponent);
    const file = cachePath("hub", id.replace("/", "--"), commit, ...segments);
    const url = `${endpoint}/datasets/${id}/resolve/${commit}/${segments.join("/")}`;
    const remedy = `A gated dataset needs HF_TOKEN. ${REMEDY}`;
    if (!existsSync(file)) await download(url, file, { headers: await authorization(), remedy });
    return file;
  }
  const paths = siblings.map(({ rfilename }) => rfilename);
  const card = paths.includes("README.md") ? await readFile(await fetchFile("README.md"), "utf8") : undefined;
  return { name: id, paths, card, commit, fetchFile };
}
