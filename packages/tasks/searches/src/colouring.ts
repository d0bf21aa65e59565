// [STATE] a 1 2 : b ; b 1 [STEP] a 1 [EVAL] F … [STEP] a 2 [EVAL] b 1 [STATE] b 1 [STEP] b 1 [EVAL] T

import { defineSearchFamily, SYMBOLS } from "@crosstrain/dfs";
import { areDistinct, areSymbols, drawPairs, nameIn, numerals, range, repeat } from "./building-blocks.ts";

interface Vertex {
  name: string;
  colours: string[];
  /** Each edge is listed at one of its ends. */
  neighbours: string[];
}

const movesAt = ({ name, colours }: Vertex): string[] => colours.map((colour) => `${name} ${colour}`);

export const colouring = defineSearchFamily({
  name: "colouring",
  question:
    'Colour the graph below, so that no edge joins two vertices of one colour. "x 1 2 : y , z" says that vertex x may take colour 1 or 2, and has edges to y and z. List each vertex once, followed by its colour.',
  example: "a 1 2 : b , c ; b 1 3 : c ; c 1 2",
  sharesSpelling: true,
  settings: {
    vertices: range(2, 26, "How many vertices a graph has."),
    edges: range(1, 100, "How many edges it has, if there are that many pairs."),
    colours: range(2, 9, "How many colours there are."),
    choices: range(1, 9, "How many of them a vertex may take."),
  },
  levels: {
    easy: { vertices: [5, 5], edges: [4, 6], colours: [3, 3], choices: [2, 3] },
    hard: { vertices: [6, 7], edges: [8, 12], colours: [3, 3], choices: [2, 3] },
  },
  ladder: [
    { vertices: [3, 3], edges: [1, 3] },
    { vertices: [4, 4], edges: [3, 5] },
    { vertices: [5, 5], edges: [5, 7] },
    { vertices: [7, 7], edges: [9, 12] },
    { vertices: [8, 8], edges: [12, 14] },
    { vertices: [10, 10], edges: [14, 16] },
  ],
  backtracks: { hard: [1, 12] },
  vocabulary: ({ vertices, colours }) => [
    ...SYMBOLS.slice(0, vertices[1]),
    ...numerals(colours),
    ":",
    ",",
    ";",
  ],

  draw(random, settings): Vertex[] {
    const count = random.within(settings.vertices);
    const edges = drawPairs(random, count, random.within(settings.edges));
    const palette = repeat(random.within(settings.colours), (index) => `${index + 1}`);
    return SYMBOLS.slice(0, count).map((name) => ({
      name,
      colours: random.shuffle(palette).slice(0, random.within(settings.choices)).sort(),
      neighbours: edges.filter(([from]) => from === name).map(([, to]) => to),
    }));
  },

  moves: (graph) => movesAt(graph[0]!),
  legalMoves: (graph) => graph.flatMap(movesAt),

  apply(graph, move) {
    const painted = graph.find(({ name }) => name === nameIn(move))!;
    const colour = move.split(" ")[1];
    const left = graph
      .filter((vertex) => vertex !== painted)
      .map(({ name, colours, neighbours }) => {
        const touches = painted.neighbours.includes(name) || neighbours.includes(painted.name);
        return {
          name,
          colours: touches ? colours.filter((other) => other !== colour) : colours,
          neighbours: neighbours.filter((other) => other !== painted.name),
        };
      });
    return left.length === 0 || (left.every(({ colours }) => colours.length > 0) && left);
  },

  write: (graph) =>
    graph
      .map(
        ({ name, colours, neighbours }) =>
          `${name} ${colours.join(" ")}${neighbours.length > 0 ? ` : ${neighbours.join(" , ")}` : ""}`,
      )
      .join(" ; "),
  size: (graph) => graph.length,

  read(text) {
    const graph = text.split(" ; ").map((row) => {
      const [vertex = "", neighbours] = row.split(" : ");
      const [name = "", ...colours] = vertex.split(" ");
      return { name, colours, neighbours: neighbours?.split(" , ") ?? [] };
    });
    const names = graph.map(({ name }) => name);
    const isSound = ({ name, colours, neighbours }: Vertex): boolean =>
      /^[1-9](?: [1-9])*$/.test(colours.join(" ")) &&
      areDistinct([name, ...colours, ...neighbours]) &&
      neighbours.every((other) => names.includes(other));
    return areSymbols(names) && graph.every(isSound) ? graph : undefined;
  },
});
