// [STATE] a > d ; a : b , c ; c : a , d [STEP] b [EVAL] F … [STEP] c [EVAL] c > d ; c : d [STATE] … [STEP] d [EVAL] T

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import { areDistinct, areSymbols, drawSymbols, range } from "./building-blocks.ts";

interface Maze {
  here: string;
  exit: string;
  /** Only rooms with a door, and only doors to rooms not yet visited. */
  rooms: { name: string; doors: string[] }[];
}

const doorsOf = ({ rooms }: Maze, room: string): string[] =>
  rooms.find(({ name }) => name === room)?.doors ?? [];

export const maze = defineSearchFamily({
  name: "maze",
  question:
    'Below is a maze with one-way doors. "x > y" says that you start in room x and must reach room y, and "x : y , z" that doors lead from x to y and to z. List the rooms of a route in order, and enter none twice.',
  example: "a > d ; a : b , c ; c : a , d",
  sharesSpelling: true,
  settings: {
    rooms: range(3, 26, "How many rooms a maze has."),
    doors: range(0, 6, "How many doors lead out of a room."),
  },
  levels: {
    easy: { rooms: [5, 6], doors: [0, 2] },
    hard: { rooms: [9, 11], doors: [0, 3] },
  },
  ladder: [
    { rooms: [4, 4], doors: [0, 2] },
    { rooms: [6, 6], doors: [0, 2] },
    { rooms: [8, 8], doors: [0, 3] },
    { rooms: [10, 10], doors: [0, 3] },
    { rooms: [14, 14], doors: [0, 3] },
    { rooms: [20, 20], doors: [0, 3] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: ({ rooms }) => [...SYMBOLS.slice(0, rooms[1]), ">", ":", ",", ";"],

  draw(random, settings): Maze | undefined {
    const count = random.within(settings.rooms);
    const [here, exit] = random.shuffle(drawSymbols(random, count, 2)) as [string, string];
    const rooms = SYMBOLS.slice(0, count).map((name) => {
      const doors = drawSymbols(random, count, random.within(settings.doors));
      return { name, doors: doors.filter((door) => door !== name) };
    });
    const drawn = { here, exit, rooms: rooms.filter(({ name, doors }) => name !== exit && doors.length > 0) };
    return doorsOf(drawn, here).includes(exit) ? undefined : drawn;
  },

  moves: (state) => doorsOf(state, state.here),

  apply({ here, exit, rooms }, room) {
    if (room === exit) return true;
    const left = rooms.map(({ name, doors }) => ({ name, doors: doors.filter((door) => door !== here) }));
    return { here: room, exit, rooms: left.filter(({ name, doors }) => name !== here && doors.length > 0) };
  },

  write: ({ here, exit, rooms }) =>
    [`${here} > ${exit}`, ...rooms.map(({ name, doors }) => `${name} : ${doors.join(" , ")}`)].join(" ; "),
  size: ({ rooms }) => rooms.length,

  read(text) {
    const [route = "", ...rows] = text.split(" ; ");
    const [here = "", exit = ""] = route.split(" > ");
    const rooms = rows.map((row) => {
      const [name = "", doors = ""] = row.split(" : ");
      return { name, doors: doors.split(" , ") };
    });
    const isMaze =
      areSymbols([here, exit]) &&
      areDistinct(rooms.map(({ name }) => name)) &&
      rooms.every(({ name, doors }) => areSymbols([name, ...doors]));
    return isMaze ? { here, exit, rooms } : undefined;
  },

  answer: {
    write: (turns) => [turns[0]!.state.here, ...turns.map(({ move }) => move)],
    isRight(root, words) {
      const route = words[0] === root.here ? words : [root.here, ...words];
      const isWalk = route.slice(1).every((room, index) => doorsOf(root, route[index]!).includes(room));
      return isWalk && areDistinct(route) && route.at(-1) === root.exit;
    },
  },
});
