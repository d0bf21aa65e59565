// [STATE] 2 : a , b ; a , c ; b , d [STEP] a F [EVAL] 2 : a , c ; b , d [STATE] … [STEP] a T [EVAL] 1 : b , d …

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import {
  areDistinct,
  areSymbols,
  drawPairs,
  isCount,
  isYes,
  numerals,
  range,
  readGroups,
  repeat,
  writeGroups,
  yesThenNo,
} from "./building-blocks.ts";

interface Pairing {
  /** How many more pairs must be chosen. */
  wanted: number;
  pairs: readonly (readonly string[])[];
}

export const pairing = defineSearchFamily({
  name: "pairing",
  question:
    "Below stands a number, and after the colon some pairs of names, with a semicolon between pairs. Choose that many pairs, so that no name is in two of them. List the chosen pairs.",
  example: "2 : a , b ; a , c ; b , d",
  sharesSpelling: true,
  settings: {
    wanted: range(1, 10, "How many pairs must be chosen."),
    spare: range(0, 6, "How many more names there are than those pairs hold."),
    pairs: range(1, 100, "How many pairs are listed, if there are that many."),
  },
  levels: {
    easy: { wanted: [3, 3], spare: [1, 2], pairs: [5, 7] },
    hard: { wanted: [4, 5], spare: [0, 0], pairs: [8, 12] },
  },
  ladder: [
    { wanted: [2, 2], spare: [1, 2], pairs: [3, 4] },
    { wanted: [3, 3], spare: [1, 2], pairs: [5, 7] },
    { wanted: [4, 4], spare: [0, 1], pairs: [7, 9] },
    { wanted: [5, 5], spare: [0, 0], pairs: [9, 12] },
    { wanted: [6, 6], spare: [0, 0], pairs: [12, 14] },
    { wanted: [7, 7], spare: [0, 0], pairs: [14, 17] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: ({ wanted, spare }) => [
    ...SYMBOLS.slice(0, 2 * wanted[1] + spare[1]),
    ...numerals(wanted),
    ":",
    ",",
    ";",
  ],

  draw(random, settings): Pairing {
    const wanted = random.within(settings.wanted);
    const names = 2 * wanted + random.within(settings.spare);
    return { wanted, pairs: drawPairs(random, names, random.within(settings.pairs)) };
  },

  // A move takes or passes over the first pair, and is called by that pair's first name.
  moves: ({ pairs }) => (pairs[0] ? yesThenNo(pairs[0][0]!) : []),

  apply({ wanted, pairs: [first, ...rest] }, move) {
    if (!isYes(move)) return { wanted, pairs: rest };
    const free = rest.filter((pair) => !pair.some((name) => first!.includes(name)));
    return wanted === 1 || { wanted: wanted - 1, pairs: free };
  },

  write: ({ wanted, pairs }) => `${wanted} : ${writeGroups(pairs)}`,
  size: ({ pairs }) => pairs.length,

  read(text) {
    const [wanted, listed = ""] = text.split(" : ");
    const pairs = readGroups(listed);
    const isSound = isCount(Number(wanted)) && pairs.every((pair) => pair.length === 2 && areSymbols(pair));
    return isSound ? { wanted: Number(wanted), pairs } : undefined;
  },

  answer: {
    write: (turns) => turns.filter(({ move }) => isYes(move)).map(({ state }) => state.pairs[0]!.join(" ")),
    isRight({ wanted, pairs }, names) {
      if (names.length !== 2 * wanted || !areDistinct(names)) return false;
      const chosen = repeat(wanted, (index) => names.slice(2 * index, 2 * index + 2));
      return chosen.every((two) => pairs.some((pair) => two.every((name) => pair.includes(name))));
    },
  },
});
