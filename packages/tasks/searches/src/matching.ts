// [STATE] a , b ; a , c ; a , c [STEP] b [EVAL] a , c ; a , c [STATE] … [STEP] a [EVAL] c [STATE] c [STEP] c [EVAL] T

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import { areSymbols, drawSymbols, range, readGroups, repeat, writeGroups } from "./building-blocks.ts";

export const matching = defineSearchFamily({
  name: "matching",
  question:
    "Below are sets of names, with a semicolon between sets. Choose one name from each set, so that no name is chosen twice. List your choices in the order of the sets.",
  example: "a , b ; a , c ; b , c",
  sharesSpelling: true,
  settings: {
    sets: range(2, 20, "How many sets a problem has."),
    spare: range(0, 6, "How many more names there are than sets."),
    members: range(1, 8, "How many names a set has."),
  },
  levels: {
    easy: { sets: [5, 6], spare: [0, 2], members: [1, 3] },
    hard: { sets: [6, 8], spare: [0, 0], members: [2, 3] },
  },
  ladder: [
    { sets: [3, 3], spare: [1, 2], members: [1, 3] },
    { sets: [4, 4], spare: [0, 2], members: [1, 3] },
    { sets: [5, 5], spare: [0, 1], members: [2, 3] },
    { sets: [7, 7], spare: [0, 0], members: [2, 3] },
    { sets: [9, 9], spare: [0, 0], members: [2, 3] },
    { sets: [12, 12], spare: [0, 0], members: [2, 3] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: ({ sets, spare }) => [...SYMBOLS.slice(0, sets[1] + spare[1]), ",", ";"],

  draw(random, settings): string[][] {
    const count = random.within(settings.sets);
    const names = count + random.within(settings.spare);
    return repeat(count, () => drawSymbols(random, names, random.within(settings.members))).sort();
  },

  moves: (sets) => sets[0]!,

  apply(sets, name) {
    const left = sets.slice(1).map((set) => set.filter((other) => other !== name));
    return left.length === 0 || (left.every((set) => set.length > 0) && left);
  },

  write: (sets) => writeGroups(sets),
  size: (sets) => sets.length,

  read(text) {
    const sets = readGroups(text);
    return sets.every(areSymbols) ? sets : undefined;
  },
});
