import { InputError, quote } from "@crosstrain/core";
import { fileSourceSchema, nameOfFile, namesFile, openSource } from "@crosstrain/sources";
import type { Catalogue, Selection } from "./selection.ts";

export interface FileCatalogue extends Catalogue {
  /** Each file's scorer, by the name that its rollouts have as `data_source`. */
  scorers: Map<string, string>;
}

/** Adds the names that are files. They have no step labels, so only the base model's pass rate can be judged on them. */
export async function withFiles(
  others: Catalogue,
  names: readonly string[],
  encoding?: string,
): Promise<FileCatalogue> {
  const files = new Map<string, Selection>();
  const scorers = new Map<string, string>();
  const taken = new Map<string, string>();
  for (const file of new Set(names.filter((name) => namesFile(name, ".")))) {
    const name = nameOfFile(file);
    if (taken.has(name))
      throw new InputError(
        `The rollouts of ${taken.get(name)} and ${file} would both be named ${quote(name)}. Rename one file.`,
      );
    taken.set(name, file);
    const { scorer } = await openSource(fileSourceSchema.parse({ file, encoding }), {
      name,
      home: ".",
      split: false,
    });
    if (scorer) scorers.set(name, scorer);
    const tasks = [name, scorer ?? []].flat().map((id) => ({ id }));
    files.set(file, { name: file, tasks, rows: 1, isFile: true, read: () => [null] });
  }
  return { ...others, scorers, select: (name) => files.get(name) ?? others.select(name) };
}
