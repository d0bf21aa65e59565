// One maze and a move, in its own spelling and in the shared one:
//   a > c ; a : b , c [STEP] b          v1 > v4 & v1 : !v2 | v4 [STEP] v2

import type { Random, SettingSpec } from "@crosstrain/core";

/** The names that a family with `sharesSpelling` may use. */
export const SYMBOLS: readonly string[] = [..."abcdefghijklmnopqrstuvwxyz"];

/** 3-SAT's variables, so that a model cannot tell the families apart by their symbols. */
const VARIABLES = SYMBOLS.map((_, index) => `v${index + 1}`);

/** A problem of few symbols still draws from five variables, as the hard formulas do. */
const MIN_VARIABLES = 5;

const variablesFor = (names: number): string[] => VARIABLES.slice(0, Math.max(MIN_VARIABLES, names));

const unsigned = (word: string): string => (word.startsWith("!v") ? word.slice(1) : word);

const SEPARATORS = [
  [",", "|"],
  [";", "&"],
] as const;

const ORDER = new Map([...SYMBOLS, ...VARIABLES].map((symbol, place) => [symbol, place]));

export type SpellingSettings = { sharedSymbols: number; sharedSeparators: number };

export const SPELLING_SETTINGS = {
  sharedSymbols: {
    type: "share",
    about: "The share of problems whose names are 3-SAT's literals, such as v1 and !v2.",
  },
  sharedSeparators: {
    type: "share",
    about: "The share of problems that separate with | and &, as 3-SAT does.",
  },
} as const satisfies Record<keyof SpellingSettings, SettingSpec>;

export const OWN_SPELLING: SpellingSettings = { sharedSymbols: 0, sharedSeparators: 0 };

/** Turns one problem's words into those that its family's rules know, and back. */
export interface Spelling {
  toOwn(text: string): string;
  fromOwn(text: string): string;
  /**
   * A move drops the signs of its names, as in 3-SAT. Families that kept them would teach a model to copy `!v2`
   * where 3-SAT needs `v2`.
   */
  asMove(text: string): string;
}

const unchanged = (text: string): string => text;

export const AS_WRITTEN: Spelling = { toOwn: unchanged, fromOwn: unchanged, asMove: unchanged };

type Pairs = (readonly [string, string])[];

function translator(pairs: Pairs): (text: string) => string {
  const words = new Map(pairs.filter(([from, to]) => from !== to));
  if (words.size === 0) return unchanged;
  return (text) =>
    text
      .split(" ")
      .map((word) => words.get(word) ?? word)
      .join(" ");
}

/** In order, and a variable with just one of its signs. */
function symbolsIn(words: readonly string[]): string[] {
  const byPlace = new Map(words.map((word) => [ORDER.get(unsigned(word)), word]));
  byPlace.delete(undefined);
  return [...byPlace].sort(([a], [b]) => a! - b!).map(([, word]) => word);
}

/**
 * The spelling of a problem, from its first state. Its symbols become `a`, `b` and so on in their order, which
 * `respell` keeps, so all spellings of a problem have one id and one split.
 */
export function spellingOf(state: string): Spelling {
  const words = state.split(" ");
  const pairs: Pairs = symbolsIn(words)
    .slice(0, SYMBOLS.length)
    .map((symbol, rank) => [SYMBOLS[rank]!, symbol]);
  if (SEPARATORS.some(([, shared]) => words.includes(shared))) pairs.push(...SEPARATORS);
  return {
    fromOwn: translator(pairs),
    toOwn: translator(
      pairs.flatMap(([own, written]): Pairs => [
        [written, own],
        [unsigned(written), own],
      ]),
    ),
    asMove: translator(pairs.map(([, written]) => [written, unsigned(written)])),
  };
}

export function respell(state: string, random: Random, settings: SpellingSettings): string {
  const pairs: Pairs = [];
  if (random.chance(settings.sharedSymbols)) {
    const own = symbolsIn(state.split(" "));
    const drawn = symbolsIn(random.shuffle(variablesFor(own.length)).slice(0, own.length));
    own.forEach((symbol, rank) => pairs.push([symbol, `${random.chance(0.5) ? "!" : ""}${drawn[rank]}`]));
  }
  if (random.chance(settings.sharedSeparators)) pairs.push(...SEPARATORS);
  return translator(pairs)(state);
}

/** The words that `respell` can put in place of these. */
export function sharedVocabulary(own: readonly string[], settings: SpellingSettings): string[] {
  return [
    ...(settings.sharedSymbols > 0
      ? variablesFor(symbolsIn(own).length).flatMap((name) => [name, `!${name}`])
      : []),
    ...(settings.sharedSeparators > 0 ? SEPARATORS.map(([, shared]) => shared) : []),
  ];
}
