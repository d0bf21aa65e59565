import { defineSearchFamily } from "crosstrain";

/** For each row that is left, the columns where its queen may stand. */
type Board = number[][];

const upTo = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);

const queens = defineSearchFamily({
  name: "queens",
  question:
    "Each group below lists the free columns of one row of a chessboard. Put a queen in each row, so that no two share a column or a diagonal. List their columns, from the first row on.",
  example: "1 2 ; 3 4 ; 1 2 ; 3 4",
  settings: { side: { type: "range", min: 4, max: 9, about: "How many rows and columns the board has." } },
  levels: { easy: { side: [5, 5] }, hard: { side: [6, 7] } },
  backtracks: { hard: [1, 12] },
  vocabulary: ({ side }) => [...upTo(side[1]).map(String), ";"],

  draw(random, settings): Board | undefined {
    const columns = upTo(random.within(settings.side));
    const board = columns.map(() => columns.filter(() => random.chance(0.6)));
    return board.every((row) => row.length > 0) ? board : undefined;
  },
  moves: (board) => board[0]!.map(String),
  apply(board, move) {
    const isSafe = (column: number, rowsDown: number): boolean =>
      ![0, rowsDown].includes(Math.abs(column - Number(move)));
    const left = board.slice(1).map((row, index) => row.filter((column) => isSafe(column, index + 1)));
    if (left.length === 0) return true;
    return left.every((row) => row.length > 0) ? left : false;
  },
  write: (board) => board.map((row) => row.join(" ")).join(" ; "),
  read: (text) =>
    /^[1-9](?: (?:; )?[1-9])*$/.test(text)
      ? text.split(" ; ").map((row) => row.split(" ").map(Number))
      : undefined,
});

export default [queens];
