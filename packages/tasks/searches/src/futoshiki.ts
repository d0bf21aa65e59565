// [STATE] 1 2 < 2 3 > 1 [STEP] 1 [EVAL] F … [STEP] 2 [EVAL] 3 > 1 [STATE] 3 > 1 [STEP] 3 [EVAL] 1 [STATE] 1 [STEP] 1 [EVAL] T

import { defineSearchFamily } from "@crosstrain/dfs";
import { areDistinct, range, repeat } from "./building-blocks.ts";

/** `signs[i]` stands between cells `i` and `i + 1`. */
interface Row {
  cells: string[][];
  signs: string[];
}

const SIGNS = ["<", ">"];

const digitsTo = (last: number): string[] => repeat(last, (index) => `${index + 1}`);

export const futoshiki = defineSearchFamily({
  name: "futoshiki",
  question:
    "Below is one row of a Futoshiki puzzle. Each cell lists the digits that it may hold, and < or > stands between neighbours. Choose a digit for each cell, so that every sign holds and no digit is chosen twice. List them from left to right.",
  example: "1 2 < 2 3 > 1",
  settings: {
    cells: range(2, 9, "How many cells the row has."),
    digits: range(2, 9, "The highest digit."),
    choices: range(1, 9, "How many digits a cell may hold."),
  },
  levels: {
    easy: { cells: [5, 5], digits: [9, 9], choices: [2, 4] },
    hard: { cells: [6, 6], digits: [9, 9], choices: [3, 4] },
  },
  ladder: [
    { cells: [3, 3] },
    { cells: [4, 4] },
    { cells: [6, 6] },
    { cells: [7, 7], choices: [3, 4] },
    { cells: [9, 9], choices: [3, 5] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: ({ digits }) => [...digitsTo(digits[1]), ...SIGNS],
  checkSettings: ({ cells, digits }) =>
    cells[0] > digits[1]
      ? { key: "digits", message: `must reach ${cells[0]}, since each cell takes a digit of its own.` }
      : undefined,

  draw(random, settings): Row {
    const count = random.within(settings.cells);
    const last = random.within(settings.digits);
    return {
      cells: repeat(count, () =>
        random.shuffle(digitsTo(last)).slice(0, random.within(settings.choices)).sort(),
      ),
      signs: repeat(count - 1, () => random.pick(SIGNS)),
    };
  },

  moves: ({ cells }) => cells[0]!,

  apply({ cells, signs: [sign, ...signs] }, digit) {
    const obeys = (next: string): boolean => (sign === "<" ? digit < next : digit > next);
    const left = cells
      .slice(1)
      .map((cell, index) => cell.filter((other) => (index === 0 ? obeys(other) : other !== digit)));
    return left.length === 0 || (left.every((cell) => cell.length > 0) && { cells: left, signs });
  },

  write: ({ cells, signs }) =>
    cells.flatMap((cell, index) => [...cell, ...signs.slice(index, index + 1)]).join(" "),
  size: ({ cells }) => cells.length,

  read(text) {
    if (!/^[1-9](?: (?:[<>] )?[1-9])*$/.test(text)) return undefined;
    const cells = text.split(/ [<>] /).map((cell) => cell.split(" "));
    return cells.every(areDistinct) ? { cells, signs: text.match(/[<>]/g) ?? [] } : undefined;
  },
});
