/** What the families' states and generators have in common. */
import type { Random, Range, SettingSpec } from "@crosstrain/core";
import { DEAD, SOLVED, SYMBOLS } from "@crosstrain/dfs";

export function range(min: number, max: number, about: string): SettingSpec {
  return { type: "range", min, max, about };
}

export function repeat<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function numerals([, most]: Range): string[] {
  return repeat(most + 1, String);
}

/** Up to `count` different symbols from among the first `among`, sorted. */
export function drawSymbols(random: Random, among: number, count: number): string[] {
  return random.shuffle(SYMBOLS.slice(0, among)).slice(0, count).sort();
}

export type Pair = readonly [string, string];

/** Up to `count` different pairs of the first `among` symbols, sorted. */
export function drawPairs(random: Random, among: number, count: number): Pair[] {
  const pairs: Pair[] = [];
  for (let high = 1; high < among; high++) {
    for (let low = 0; low < high; low++) pairs.push([SYMBOLS[low]!, SYMBOLS[high]!]);
  }
  return random.shuffle(pairs).slice(0, count).sort();
}

export const isSymbol = (word: string | undefined): word is string => /^[a-z]$/.test(word ?? "");

export const areDistinct = (words: readonly unknown[]): boolean => new Set(words).size === words.length;

export const areSymbols = (words: readonly string[]): boolean => words.every(isSymbol) && areDistinct(words);

export const isCount = (value: number): boolean => Number.isInteger(value) && value > 0 && value < 1e9;

/** The two moves of a family that branches as 3-SAT does. */
export const yesThenNo = (name: string): string[] => [`${name} ${SOLVED}`, `${name} ${DEAD}`];

export const isYes = (move: string): boolean => move.endsWith(SOLVED);

export const nameIn = (move: string): string => move.slice(0, move.indexOf(" "));

/** Such as `a , b ; c`. */
export function writeGroups(groups: readonly (readonly string[])[]): string {
  return groups.map((group) => group.join(" , ")).join(" ; ");
}

export function readGroups(text: string): string[][] {
  return text.split(" ; ").map((group) => group.split(" , "));
}
