// One maze, in its own spelling and in the shared one:
//   a > c ; a : b , c          v1 > !v2 & v1 : !v1 | !v2

import type { Random, SettingSpec } from "@crosstrain/core";

/** The names that a family with `sharesSpelling` may use. */
export const SYMBOLS: readonly string[] = [..."abcdefghijklmnopqrstuvwxyz"];

/** 3-SAT's literals, so that a model cannot tell the families apart by their symbols. */
const POOL = SYMBOLS.map((_, index) => `${index % 2 === 0 ? "" : "!"}v${(index >> 1) + 1}`);

/** A problem of few symbols still draws from the literals of five variables, as the hard formulas do. */
const MIN_POOL = 10;

const SEPARATORS = [
  [",", "|"],
  [";", "&"],
] as const;

const ORDER = new Map([...SYMBOLS, ...POOL].map((symbol, place) => [symbol, place]));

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
}

export const AS_WRITTEN: Spelling = { toOwn: (text) => text, fromOwn: (text) => text };

type Pairs = (readonly [string, string])[];

function translator(pairs: Pairs): (text: string) => string {
  const words = new Map(pairs.filter(([from, to]) => from !== to));
  if (words.size === 0) return (text) => text;
  return (text) =>
    text
      .split(" ")
      .map((word) => words.get(word) ?? word)
      .join(" ");
}

function symbolsIn(words: readonly string[]): string[] {
  return [...new Set(words)].filter((word) => ORDER.has(word)).sort((a, b) => ORDER.get(a)! - ORDER.get(b)!);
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
  return { fromOwn: translator(pairs), toOwn: translator(pairs.map(([own, written]) => [written, own])) };
}

export function respell(state: string, random: Random, settings: SpellingSettings): string {
  const pairs: Pairs = [];
  if (random.chance(settings.sharedSymbols)) {
    const own = symbolsIn(state.split(" "));
    const drawn = symbolsIn(
      random.shuffle(POOL.slice(0, Math.max(MIN_POOL, own.length))).slice(0, own.length),
    );
    own.forEach((symbol, rank) => pairs.push([symbol, drawn[rank]!]));
  }
  if (random.chance(settings.sharedSeparators)) pairs.push(...SEPARATORS);
  return translator(pairs)(state);
}

/** The words that `respell` can put in place of these. */
export function sharedVocabulary(own: readonly string[], settings: SpellingSettings): string[] {
  return [
    ...(settings.sharedSymbols > 0 ? POOL.slice(0, Math.max(MIN_POOL, symbolsIn(own).length)) : []),
    ...(settings.sharedSeparators > 0 ? SEPARATORS.map(([, shared]) => shared) : []),
  ];
}
