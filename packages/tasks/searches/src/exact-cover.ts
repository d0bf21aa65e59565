// [STATE] a , b ; a , c ; b , d [STEP] a F [EVAL] a , c ; b , d [STATE] … [STEP] a T [EVAL] b , d [STATE] … [STEP] b T [EVAL] T

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import {
  areDistinct,
  areSymbols,
  drawSymbols,
  isYes,
  range,
  readGroups,
  repeat,
  writeGroups,
  yesThenNo,
} from "./building-blocks.ts";

const namesIn = (sets: string[][]): number => new Set(sets.flat()).size;

export const exactCover = defineSearchFamily({
  name: "exact-cover",
  question:
    "Below are sets of names, with a semicolon between sets. Choose some of the sets, so that each name is in exactly one of them. Go through the sets in order, and skip any that shares a name with a chosen one. For each of the others, list its first name, followed by T if you choose it or by F if not.",
  example: "a , b ; a , c ; b , d",
  sharesSpelling: true,
  settings: {
    names: range(2, 26, "How many names the sets draw from."),
    sets: range(1, 100, "How many sets are drawn. One that is drawn twice is listed once."),
    members: range(1, 8, "How many names a set has."),
  },
  levels: {
    easy: { names: [5, 6], sets: [5, 7], members: [2, 3] },
    hard: { names: [7, 8], sets: [9, 12], members: [2, 3] },
  },
  ladder: [
    { names: [4, 4], sets: [3, 4] },
    { names: [5, 5], sets: [6, 6] },
    { names: [6, 6], sets: [8, 8] },
    { names: [8, 8], sets: [10, 10] },
    { names: [9, 9], sets: [12, 12] },
    { names: [11, 11], sets: [15, 15] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: ({ names }) => [...SYMBOLS.slice(0, names[1]), ",", ";"],

  draw(random, settings): string[][] {
    const names = random.within(settings.names);
    const drawn = repeat(random.within(settings.sets), () =>
      drawSymbols(random, names, random.within(settings.members)).join(" "),
    );
    return [...new Set(drawn)].sort().map((set) => set.split(" "));
  },

  // A move takes or passes over the first set, and is called by that set's first name.
  moves: (sets) => yesThenNo(sets[0]![0]!),

  apply(sets, move) {
    const covered = isYes(move) ? sets[0]! : [];
    const left = sets.slice(1).filter((set) => !set.some((name) => covered.includes(name)));
    // A state lists no names of its own, so one that drops out of every set must end the branch at once.
    if (covered.length + namesIn(left) < namesIn(sets)) return false;
    return left.length === 0 || left;
  },

  write: (sets) => writeGroups(sets),
  size: (sets) => sets.length,

  read(text) {
    const sets = readGroups(text);
    return sets.every(areSymbols) && areDistinct(sets.map(String)) ? sets : undefined;
  },
});
