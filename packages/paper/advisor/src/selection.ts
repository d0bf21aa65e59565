import { InputError, type Level, LEVELS, quote, type RowLevel } from "@crosstrain/core";

/** The data that a name on the command line stands for. */
export interface Selection {
  name: string;
  /** The tasks whose rollouts speak for it, at one level or any. A corpus has none: it is read, not attempted. */
  tasks: { id: string; level?: RowLevel }[];
  rows: number;
  /** It is a user's file. */
  isFile?: boolean;
  /** The step labels of each row, and `null` once for each part of the data that has none. */
  read(): Iterable<string[] | null> | AsyncIterable<string[] | null>;
}

/** Where names are looked up: a dataset folder, or the generators. */
export interface Catalogue {
  select(name: string): Selection;
  /** The names to compare when the user gives none. */
  alternativesTo(target: Selection): string[];
}

/** Splits `omega/gcd:easy` or `with-dfs:sat/snippet` at its first colon. */
export function splitName(name: string): [head: string, tail?: string] {
  const colon = name.indexOf(":");
  return colon < 0 ? [name] : [name.slice(0, colon), name.slice(colon + 1)];
}

export function levelIn(name: string): Level | undefined {
  const [, tail] = splitName(name);
  const level = LEVELS.find((known) => known === tail);
  if (tail === undefined || level) return level;
  throw new InputError(`${quote(name)} has an unknown level. Use one of: ${LEVELS.join(", ")}.`);
}
