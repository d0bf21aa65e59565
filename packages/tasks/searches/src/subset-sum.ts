// [STATE] 8 : a 6 ; b 5 ; c 3 [STEP] a F [EVAL] 8 : b 5 ; c 3 [STATE] … [STEP] b T [EVAL] 3 : c 3 [STATE] … [STEP] c T [EVAL] T

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import { areSymbols, isCount, isYes, nameIn, numerals, range, repeat, yesThenNo } from "./building-blocks.ts";

interface Item {
  name: string;
  weight: number;
}

interface Knapsack {
  /** What is still to be made up. */
  target: number;
  items: Item[];
}

const weightOf = (items: Item[]): number => items.reduce((sum, { weight }) => sum + weight, 0);

export const subsetSum = defineSearchFamily({
  name: "subset-sum",
  ability: "math",
  question:
    "Below stands a target, and after the colon some items, each a name and a weight. Choose items whose weights add up to the target exactly. List the names of the chosen items, each once.",
  example: "8 : a 6 ; b 5 ; c 3",
  sharesSpelling: true,
  settings: {
    items: range(2, 26, "How many items a problem has."),
    weights: range(1, 10_000, "The range of each weight."),
    target: range(1, 10_000, "The range of the target."),
  },
  levels: {
    easy: { items: [4, 4], weights: [1, 30], target: [5, 60] },
    hard: { items: [5, 7], weights: [2, 40], target: [20, 99] },
  },
  ladder: [
    { items: [3, 3], weights: [1, 9], target: [2, 15] },
    { items: [4, 4], weights: [1, 30], target: [5, 60] },
    { items: [5, 5], weights: [2, 40], target: [20, 99] },
    { items: [7, 7], weights: [2, 40], target: [20, 99] },
    { items: [9, 9], weights: [2, 99], target: [50, 300] },
    { items: [12, 12], weights: [2, 99], target: [100, 500] },
  ],
  vocabulary: ({ items, weights, target }) => [
    ...SYMBOLS.slice(0, items[1]),
    ...numerals(weights),
    ...numerals(target),
    ":",
    ";",
  ],

  draw(random, settings): Knapsack {
    const weights = repeat(random.within(settings.items), () => random.within(settings.weights));
    const items = weights.sort((a, b) => b - a).map((weight, index) => ({ name: SYMBOLS[index]!, weight }));
    return { target: random.within(settings.target), items };
  },

  moves: ({ items }) => (items[0] ? yesThenNo(items[0].name) : []),
  legalMoves: ({ items }) => items.flatMap(({ name }) => yesThenNo(name)),

  apply({ target, items }, move) {
    const item = items.find(({ name }) => name === nameIn(move))!;
    const left = isYes(move) ? target - item.weight : target;
    return left > 0 ? { target: left, items: items.filter((other) => other !== item) } : left === 0;
  },

  write: ({ target, items }) =>
    `${target} : ${items.map(({ name, weight }) => `${name} ${weight}`).join(" ; ")}`,
  size: ({ items }) => items.length,

  read(text) {
    const [target, listed = ""] = text.split(" : ");
    const items = listed
      .split(" ; ")
      .map((item) => ({ name: nameIn(item), weight: Number(item.split(" ")[1]) }));
    const isSound = areSymbols(items.map(({ name }) => name)) && items.every(({ weight }) => isCount(weight));
    return isSound && isCount(Number(target)) ? { target: Number(target), items } : undefined;
  },

  answer: {
    write: (turns) => turns.filter(({ move }) => isYes(move)).map(({ move }) => nameIn(move)),
    isRight({ target, items }, names) {
      const chosen = items.filter(({ name }) => names.includes(name));
      return chosen.length === names.length && weightOf(chosen) === target;
    },
  },
});
