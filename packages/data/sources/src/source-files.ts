import { existsSync, statSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InputError, quote, type Split, SPLITS } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import { splitNamedIn } from "@crosstrain/importers";
import { openHubDataset } from "./hub-dataset.ts";
import { locateFile } from "./locate-file.ts";
import { type Repository, splitsIn } from "./repository.ts";
import type { FileSource } from "./source-schema.ts";

type Paths = Partial<Record<Split, string[]>>;

export interface SourceFiles {
  paths: Paths;
  /** The commit that a dataset on the Hub was read at. */
  revision?: string;
}

interface Place {
  name: string;
  home: string;
  onNotice(message: string): void;
}

/** Which of a repository's splits stands for each of ours. */
function chooseSplits(repository: Repository, { config, split: asked }: FileSource): Paths {
  const splits = splitsIn(repository, config);
  const names = [...splits.keys()];
  const refusal = (cause: string): InputError =>
    new InputError(`${repository.name} ${cause}. Choose with \`split\`, from: ${names.join(", ")}.`);
  const usual = (split: Split): string[] =>
    splits.has(split) ? [split] : names.filter((name) => splitNamedIn(name) === split);
  const lone =
    typeof asked === "string" ? asked : asked === undefined && names.length === 1 ? names[0] : undefined;
  const chosen =
    lone !== undefined
      ? [[splitNamedIn(lone) ?? "train", lone] as const]
      : asked
        ? Object.entries(asked)
        : SPLITS.flatMap((split) => usual(split).map((name) => [split, name] as const));
  if (chosen.length === 0 || new Set(chosen.map(([split]) => split)).size < chosen.length)
    throw refusal("does not say which split is train, validation or test");
  const absent = chosen.find(([, name]) => !splits.has(name));
  if (absent) throw refusal(`has no split ${quote(absent[1])}`);
  return Object.fromEntries(chosen.map(([split, name]) => [split, splits.get(name)]));
}

async function folderPaths(folder: string, source: FileSource): Promise<Paths> {
  const paths = await readdir(folder, { recursive: true }).catch((error: unknown) =>
    Promise.reject(explainSystemError(error, folder)),
  );
  const readme = join(folder, "README.md");
  const card = existsSync(readme) ? await readFile(readme, "utf8") : undefined;
  const chosen = Object.entries(chooseSplits({ name: folder, paths, card }, source));
  return Object.fromEntries(chosen.map(([split, files]) => [split, files.map((file) => join(folder, file))]));
}

async function hubFiles(source: FileSource, { name, onNotice }: Place): Promise<SourceFiles> {
  const dataset = await openHubDataset(source.hub!, source.revision);
  if (source.revision !== dataset.commit)
    onNotice(
      `${name} reads ${source.hub} at one commit. For the same rows elsewhere, add \`revision: ${dataset.commit}\`.`,
    );
  const paths: Paths = {};
  for (const [split, files] of Object.entries(chooseSplits(dataset, source)))
    for (const file of files) (paths[split as Split] ??= []).push(await dataset.fetchFile(file));
  return { paths, revision: dataset.commit };
}

/** A lone file counts as train. A folder is read as a dataset's repository. */
export async function locateSource(source: FileSource, place: Place): Promise<SourceFiles> {
  const { name, home } = place;
  if (source.hub && source.folder === undefined) return hubFiles(source, place);
  if (source.hub) return { paths: await folderPaths(resolve(home, source.folder!), source) };
  const paths: Paths = {};
  for (const key of ["file", ...SPLITS] as const) {
    for (const written of source[key] ?? []) {
      const path = await locateFile(written.replaceAll("{source}", name), { ...source, home });
      const found = statSync(path).isDirectory() ? await folderPaths(path, {}) : { train: [path] };
      const splits = Object.entries(found) as [Split, string[]][];
      const own = key === "file" ? splits : splits.filter(([split]) => split === key || splits.length === 1);
      if (own.length === 0) throw new InputError(`${path} has no files for ${key}. Name them.`);
      for (const [split, files] of own) (paths[key === "file" ? split : key] ??= []).push(...files);
    }
  }
  return { paths };
}
