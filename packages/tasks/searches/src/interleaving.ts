// [STATE] a b a : a ; a b [STEP] a F [EVAL] b a : a ; b [STATE] … [STEP] b F [EVAL] a : a ; - [STATE] … [STEP] a T [EVAL] T

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import { isSymbol, isYes, range, repeat, yesThenNo } from "./building-blocks.ts";

interface Braid {
  word: string[];
  first: string[];
  second: string[];
}

const EMPTY = "-";

const writeStrand = (strand: string[]): string => strand.join(" ") || EMPTY;
const readStrand = (text: string): string[] => (text === EMPTY ? [] : text.split(" "));

export const interleaving = defineSearchFamily({
  name: "interleaving",
  question:
    "The sequence before the colon was made by merging the two after it, each kept in its order. Say where each of its symbols came from. List its symbols in order, each followed by T if it is from the first of the two, or by F if from the second.",
  example: "a b a : a ; a b",
  sharesSpelling: true,
  settings: {
    length: range(2, 100, "How many symbols the merged sequence has."),
    alphabet: range(2, 26, "How many different symbols it draws from."),
  },
  levels: {
    easy: { length: [5, 7], alphabet: [3, 4] },
    hard: { length: [8, 11], alphabet: [2, 3] },
  },
  ladder: [
    { length: [4, 4], alphabet: [3, 4] },
    { length: [6, 6], alphabet: [3, 4] },
    { length: [8, 8], alphabet: [2, 3] },
    { length: [10, 10], alphabet: [2, 3] },
    { length: [13, 13], alphabet: [2, 3] },
    { length: [18, 18], alphabet: [2, 3] },
  ],
  vocabulary: ({ alphabet }) => [...SYMBOLS.slice(0, alphabet[1]), EMPTY, ":", ";"],

  draw(random, settings): Braid | undefined {
    const alphabet = SYMBOLS.slice(0, random.within(settings.alphabet));
    const word = repeat(random.within(settings.length), () => random.pick(alphabet));
    const first: string[] = [];
    const second: string[] = [];
    for (const symbol of word) (random.chance(0.5) ? first : second).push(symbol);
    return first.length > 0 && second.length > 0 ? { word, first, second } : undefined;
  },

  moves: ({ word }) => yesThenNo(word[0]!),

  apply(braid, move) {
    const from = isYes(move) ? "first" : "second";
    if (braid[from][0] !== braid.word[0]) return false;
    return braid.word.length === 1 || { ...braid, word: braid.word.slice(1), [from]: braid[from].slice(1) };
  },

  write: ({ word, first, second }) => `${word.join(" ")} : ${writeStrand(first)} ; ${writeStrand(second)}`,
  size: ({ word }) => word.length,

  read(text) {
    const [word = [], first = [], second = []] = text.split(/ [:;] /).map(readStrand);
    const isSound = word.length > 0 && word.length === first.length + second.length;
    return isSound && [...word, ...first, ...second].every(isSymbol) ? { word, first, second } : undefined;
  },
});
