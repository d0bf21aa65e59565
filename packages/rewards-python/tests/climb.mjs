// Any reply solves rungs 0 to 2, and none solves a higher one. A prompt is as many numbers long as its rung, plus one.
import { accept, reject } from "crosstrain";

export default [
  {
    id: "mine/climb",
    problemKind: "climb",
    ability: "math",
    settings: { rung: { type: "integer", min: 0, max: 9, about: "How hard it is." } },
    levels: { easy: { rung: 0 }, hard: { rung: 4 } },
    ladder: [0, 1, 2, 3, 4, 5].map((rung) => ({ rung })),
    generate: (random, { rung }) => Array.from({ length: rung + 1 }, () => random.int(100, 999)),
    canonical: String,
    size: (numbers) => numbers.length,
    groundTruth: (numbers) => String(numbers.length - 1),
    prompt: (numbers) => numbers.join(" "),
    parse: (prompt) => prompt.split(" ").map(Number),
    solve: () => ({ text: "1" }),
    score: (rung) => (rung <= 2 ? accept(0) : reject("too high", 0)),
  },
];
