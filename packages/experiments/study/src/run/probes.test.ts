import { DEFAULT_CATALOG, sampleRows } from "@crosstrain/catalog";
import { expect, test } from "vitest";
import { probesFor, withProbes } from "./probes.ts";

function probesOf(task, temperature = 0) {
  const problems = Array.from(sampleRows({ task, level: "hard", count: 3 }), (row) => ({
    prompt: row.prompt[0].content,
    groundTruth: row.reward_model.ground_truth,
    solution: row.solution,
  }));
  return probesFor({ task, problems, evaluation: { decoding: { temperature } } }, DEFAULT_CATALOG);
}

/** What a model that has the teacher's traces by heart replies. */
const byHeart = (probes) =>
  probes.map(({ mode, text }, place) =>
    mode === "predict" ? text : probes[place + 1].text.slice(text.length),
  );

test("only a greedy evaluation of a search is probed", () => {
  expect([probesOf("maze/trace", 1), probesOf("maze/answer")]).toEqual([[], []]);
});

test("each set is tallied from its own replies, and a probe with no reply is no try", () => {
  const sets = [probesOf("maze/trace"), probesOf("omega/gcd"), probesOf("matching/trace")];
  const replies = [...byHeart(sets[0]), null, null, ...sets[2].slice(2).map(() => "[END]")];
  const [maze, gcd, matching] = withProbes([{}, {}, {}], sets, replies);
  expect(maze.probes[0]).toEqual({ name: "recovery", tries: 3, right: 3 });
  expect(maze.probes.filter(({ tries, right }) => right < tries)).toEqual([]);
  expect(gcd).toEqual({});
  expect(matching.probes[0]).toEqual({ name: "recovery", tries: 2, right: 0 });
});

test("an engine that cannot probe leaves the measurements as they are", () => {
  expect(withProbes([{ solved: [1] }], [probesOf("maze/trace")], undefined)).toEqual([{ solved: [1] }]);
});
