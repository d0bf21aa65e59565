import type { Catalog } from "@crosstrain/catalog";
import { InputError } from "@crosstrain/core";
import type { Complain, KeyPath } from "@crosstrain/files";
import { type FileOrigin, locateFile } from "@crosstrain/sources";
import type { InputFile } from "./plan.ts";

export interface PlanContext {
  scale: number;
  catalog: Catalog;
  inputs: FileOrigin;
  /** `--input`, which overrules any folder in the recipe. */
  givenFolder?: string;
  /** Gathers every token that the configs can write. */
  tokens: Set<string>;
  /** Gathers the commit that each config from the Hub was read at. */
  revisions: Map<string, string>;
  complain: Complain;
  onNotice?(message: string): void;
}

export function within(complain: Complain, ...prefix: KeyPath): Complain {
  return (path, message) => complain([...prefix, ...path], message);
}

/** Puts the file and the key before whatever is wrong with that key's value. */
export async function atKey<T>(complain: Complain, path: KeyPath, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError ? complain(path, `is wrong. ${error.message}`) : error;
  }
}

export const originOf = (complain: Complain, ...path: KeyPath): string =>
  complain(path, "").message.trimEnd();

/** Of the problems that a recipe imports or excludes, only pinned files are downloaded. */
export async function locateInput(name: string, { url, ...inputs }: FileOrigin): Promise<InputFile> {
  const isPinned = Object.hasOwn(inputs.sha256 ?? {}, name);
  return { name, path: await locateFile(name, { ...inputs, url: isPinned ? url : undefined }, "--input") };
}
