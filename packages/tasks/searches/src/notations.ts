// The search of `matching`, in a notation that is drawn anew for each problem. These are one problem:
//   1 2 ; 1 3 ; 1 2          e v1 | v2 : 4 4 & c v1 | v3 & e v1 | v2 : 2
// A model that sees a few notations learns to restore the states of each. One that sees thousands learns to copy.

import type { Random } from "@crosstrain/core";
import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import { areDistinct, range, repeat } from "./building-blocks.ts";

/** `before` and `after` mean nothing, and are only carried along. */
interface Group {
  before: string[];
  options: string[];
  after: string[];
}

interface Groups {
  groups: Group[];
  joiner: string;
  separator: string;
}

const LETTERS = SYMBOLS.slice(0, 8);
const KINDS = [repeat(9, (index) => `${index + 1}`), LETTERS, LETTERS.map((_, index) => `v${index + 1}`)];
const MARKS = [":", "=", "!=", ">", "-", ",", "|"];
const SEPARATORS = [" ; ", " & "];
/** Half of all lists have no word between their items. */
const JOINERS = [" ", " ", " , ", " | "];

/** Draws one part of a group, in the same form for every group of a problem. */
type Part = () => string[];

function drawParts(random: Random, kinds: string[][], extras: number): Record<"before" | "after", Part[]> {
  const names = (): string[] => random.pick(kinds).slice(0, random.int(2, 7));
  const mark = (): string[] => [random.pick(MARKS)];
  const word =
    (words: string[]): Part =>
    () => [random.pick(words)];
  const list = (words: string[]): Part => {
    const opening = random.chance(0.7) ? mark() : [];
    const joiner = random.pick(JOINERS);
    return () => {
      const items = repeat(random.int(0, 3), () => random.pick(words)).sort();
      return items.length > 0 ? [...opening, ...items.join(joiner).split(" ")] : [];
    };
  };
  return {
    before: [...(random.chance(0.6) ? [word(names())] : []), ...(random.chance(0.3) ? [word(mark())] : [])],
    after: repeat(extras, () =>
      random.chance(0.5) ? list(names()) : word(random.chance(0.5) ? names() : mark()),
    ),
  };
}

const labelOf = ({ before: [first] }: Group): string => (first && !MARKS.includes(first) ? `${first} ` : "");

export const notations = defineSearchFamily({
  name: "notations",
  question:
    'Below are groups of words, with ";" or "&" between groups. A name is a digit, a letter, or v and a digit. The options are all names of the same kind as the second name. Choose one option from each group, so that none is chosen twice. List your choices in order, each after its group\'s label: a name of another kind that opens the group, if there is one.',
  example: "a 1 2 : b ; b 1 3 ; a 1 2 : c",
  settings: {
    sets: range(2, 8, "How many groups a problem has."),
    spare: range(0, 6, "How many more options there are than groups, up to eight in all."),
    members: range(1, 8, "How many options a group has. The first has two or more."),
    extras: range(0, 8, "How many words or lists that mean nothing follow a group's options."),
  },
  levels: {
    easy: { sets: [3, 5], spare: [0, 1], members: [1, 3], extras: [0, 2] },
    hard: { sets: [4, 6], spare: [0, 1], members: [2, 3], extras: [0, 2] },
  },
  ladder: [
    { sets: [2, 2], extras: [0, 1] },
    { sets: [4, 4] },
    { sets: [5, 5], members: [2, 3] },
    { sets: [6, 6], spare: [0, 0], members: [2, 3] },
    { sets: [8, 8], spare: [0, 0], members: [2, 3] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: () => [...KINDS.flat(), ...MARKS, ...SEPARATORS.map((separator) => separator.trim())],

  // No word marks a problem as this family's. Given one, a model keeps what it learns here apart from other families.
  draw(random, settings): Groups | undefined {
    const kind = random.pick(KINDS);
    const count = random.within(settings.sets);
    const pool = (random.chance(0.6) ? kind : random.shuffle([...kind])).slice(
      0,
      count + random.within(settings.spare),
    );
    const others = KINDS.filter((other) => other !== kind);
    const { before, after } = drawParts(random, others, random.within(settings.extras));
    const groups = repeat(count, () => ({
      before: before.flatMap((part) => part()),
      options: random
        .shuffle([...pool])
        .slice(0, random.within(settings.members))
        .sort(),
      after: after.flatMap((part) => part()),
    }));
    if (groups[0]!.options.length < 2) return undefined;
    return { groups, joiner: random.pick(JOINERS), separator: random.pick(SEPARATORS) };
  },

  moves: ({ groups: [first] }) => first!.options.map((option) => labelOf(first!) + option),

  apply(state, move) {
    const taken = move.split(" ").at(-1);
    const groups = state.groups
      .slice(1)
      .map((group) => ({ ...group, options: group.options.filter((option) => option !== taken) }));
    return groups.length === 0 || (groups.every(({ options }) => options.length > 0) && { ...state, groups });
  },

  write: ({ groups, joiner, separator }) =>
    groups
      .map(({ before, options, after }) => [...before, options.join(joiner), ...after].join(" "))
      .join(separator),
  size: ({ groups }) => groups.length,

  read(text) {
    const separator = SEPARATORS.find((each) => text.includes(each)) ?? SEPARATORS[0]!;
    const rows = text.split(separator).map((row) => row.split(" "));
    const first = rows[0]!;
    const kind = first.flatMap((word) => KINDS.filter((each) => each.includes(word)))[1];
    if (!kind) return undefined;
    const isOption = (word: string): boolean => kind.includes(word);
    const groups = rows.map((words) => ({
      before: words.slice(0, words.findIndex(isOption)),
      options: words.filter(isOption),
      after: words.slice(words.findLastIndex(isOption) + 1),
    }));
    const between = first[first.findIndex(isOption) + 1]!;
    const isSound = (group: Group, index: number): boolean =>
      group.options.length > Number(index === 0) &&
      areDistinct(group.options) &&
      !labelOf(group) === !labelOf(groups[0]!);
    return groups.every(isSound)
      ? { groups, joiner: isOption(between) ? " " : ` ${between} `, separator }
      : undefined;
  },
});
