/**
 * A build writes beside the old dataset and swaps at the end. The folder may hold the user's own files, so
 * the swap is a run of renames, not one. A journal written first lets the next reader or writer finish it.
 */
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "@crosstrain/core";
import { sha256OfFile, writeAtomic } from "@crosstrain/files";
import { z } from "zod";
import { CARD_FILE, folderCard } from "./folder-card.ts";
import { type Manifest, MANIFEST_FILE, manifestEntries, shardPath, TOKENIZER_FILE } from "./manifest.ts";

const STAGING = ".crosstrain-staging";
const JOURNAL = "swap.json";

const datasetPath = z.union([shardPath, z.literal(TOKENIZER_FILE)]);
const journalSchema = z.object({ add: z.array(datasetPath), remove: z.array(datasetPath) });

/** Where a file waits for the swap, under a name that no pattern for data files matches. */
export function stagedPath(folder: string, path: string): string {
  return join(folder, STAGING, `${path.replaceAll("/", "~")}.partial`);
}

export function discardStaging(folder: string): void {
  if (!swapIsPending(folder)) rmSync(join(folder, STAGING), { recursive: true, force: true });
}

/** Needs the folder's lock. */
export function openStaging(folder: string): void {
  finishSwap(folder);
  discardStaging(folder);
  mkdirSync(join(folder, STAGING));
}

export function swapIsPending(folder: string): boolean {
  return existsSync(join(folder, STAGING, JOURNAL));
}

/** Needs the folder's lock. Safe to repeat after a kill at any point. */
export function finishSwap(folder: string): void {
  if (!swapIsPending(folder)) return;
  const { add, remove } = journalSchema.parse(
    JSON.parse(readFileSync(join(folder, STAGING, JOURNAL), "utf8")),
  );
  const manifest = stagedPath(folder, MANIFEST_FILE);
  if (existsSync(manifest)) {
    // The manifest goes first and comes last, so that a half-swapped folder never looks complete.
    rmSync(join(folder, MANIFEST_FILE), { force: true });
    for (const path of remove) rmSync(join(folder, path), { force: true });
    for (const config of new Set(remove.map((path) => join(folder, dirname(path))))) {
      if (existsSync(config) && lstatSync(config).isDirectory() && readdirSync(config).length === 0)
        rmdirSync(config);
    }
    for (const path of add.filter((file) => existsSync(stagedPath(folder, file)))) {
      mkdirSync(join(folder, dirname(path)), { recursive: true });
      renameSync(stagedPath(folder, path), join(folder, path));
    }
    if (existsSync(stagedPath(folder, CARD_FILE)))
      renameSync(stagedPath(folder, CARD_FILE), join(folder, CARD_FILE));
    renameSync(manifest, join(folder, MANIFEST_FILE));
  }
  rmSync(join(folder, STAGING), { recursive: true });
}

interface Listed {
  sha256: string;
  bytes?: number;
}

/** Each file that a manifest lists, by path. */
function filesOf(manifest: Manifest | undefined): Map<string, Listed> {
  if (!manifest) return new Map();
  const shards = manifestEntries(manifest).flatMap(({ entry }) => entry.files);
  return new Map<string, Listed>([
    [TOKENIZER_FILE, manifest.tokenizer],
    ...shards.map((shard) => [shard.path, shard] as const),
  ]);
}

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Whether a file is still as the folder's manifest lists it. One that is as long, and no younger, need not be read. */
async function isAsWritten(folder: string, path: string, listed: Listed | undefined): Promise<boolean> {
  const file = join(folder, path);
  const entry = entryAt(file);
  if (!listed || !entry?.isFile()) return false;
  const isUntouched =
    entry.size === listed.bytes && entry.mtimeMs < entryAt(join(folder, MANIFEST_FILE))!.mtimeMs;
  return isUntouched || (await sha256OfFile(file)) === listed.sha256;
}

/** Whatever would stop a rename halfway through the swap, or would be lost by it. */
async function obstacleTo(
  folder: string,
  path: string,
  { sha256 }: Listed,
  old?: Listed,
): Promise<string | undefined> {
  const parent = join(folder, dirname(path));
  if (dirname(path) !== "." && entryAt(parent)?.isDirectory() === false) return parent;
  const file = join(folder, path);
  const entry = entryAt(file);
  if (!entry || (await isAsWritten(folder, path, old))) return undefined;
  return entry.isFile() && (await sha256OfFile(file)) === sha256 ? undefined : file;
}

/** Replaces the previous dataset, and only that, with the staged one. */
export async function swapIn(
  folder: string,
  manifest: Manifest,
  previous: Manifest | undefined,
): Promise<void> {
  const [files, oldFiles] = [filesOf(manifest), filesOf(previous)];
  for (const [path, listed] of files) {
    const obstacle = await obstacleTo(folder, path, listed, oldFiles.get(path));
    const cause = oldFiles.has(path) ? "has been changed since it was built" : "no manifest lists it as ours";
    if (obstacle)
      throw new InputError(`${obstacle} is in the way, and ${cause}. Move it, or choose another --out.`);
  }
  const card = folderCard(folder, manifest);
  if (card) await writeAtomic(stagedPath(folder, CARD_FILE), card);
  await writeAtomic(stagedPath(folder, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
  const remove: string[] = [];
  for (const [path, old] of oldFiles)
    if (!files.has(path) && (await isAsWritten(folder, path, old))) remove.push(path);
  await writeAtomic(join(folder, STAGING, JOURNAL), JSON.stringify({ add: [...files.keys()], remove }));
  finishSwap(folder);
}
