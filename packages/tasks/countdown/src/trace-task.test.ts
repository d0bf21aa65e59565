import { randomStream, splitOf } from "@crosstrain/core";
import { describe, expect, test } from "vitest";
import { countdownProblem, idOf } from "./problem.ts";
import { countdownAnswer, countdownSearch, countdownTrace as task } from "./search.ts";

const [traceSource, snippetSource] = countdownSearch.sources;

const stream = randomStream(1, "test");
const { easy, hard } = task.levels;

const FIGURE_1 =
  "[GOAL] 12 [BUDGET] 19 [STATE] 6 13 19 [STEP] 19 - 6 [EVAL] 13 13 [STATE] 13 13 [STEP] 13 + 13 [EVAL] 26 " +
  "[RES] INVALID [BACKTRACK] [BUDGET] 18 [BACKTRACK] [BUDGET] 17 [GOAL] 12 [STATE] 6 13 19 " +
  "[STEP] 19 - 13 [EVAL] 6 6 [STATE] 6 6 [STEP] 6 + 6 [EVAL] 12 [RES] VALID [END]";
const SNIPPET = "[STATE] 6 13 19 [STEP] 19 - 6 [EVAL] 13 13 [STATE] 13 13 [STEP] 13 + 13 [EVAL] 26";
const PROBLEM = { numbers: [6, 13, 19], target: 12, budget: 19 };

function draws(source, settings, tries: number) {
  return Array.from({ length: tries }, (_, index) => source.draw(stream(index), settings)).filter(Boolean);
}

describe("the verifier", () => {
  test("accepts Figure 1 strictly", () => {
    const verdict = task.score(task.groundTruth(PROBLEM), FIGURE_1, { strict: true });
    expect(verdict).toEqual({ score: 1.1, acc: 1, reason: "correct", at: FIGURE_1.length });
  });

  test.each([
    [[6, 13, 19], 12, "6 + 19 [EVAL] 25 13 [STATE] 25 13 [STEP] 25 - 13 [EVAL] 12^", "unterminated"],
    [[5, 5, 7], 0, "5 - 5 [EVAL] 0 7 [STEP] 0 / 7 [EVAL] 0^", "unterminated"],
    [[40, 50, 50], 40, "50 * 40 [EVAL] 50 2000 [STEP] 2000 / 50 [EVAL] 40^", "unterminated"],
    [[5, 5, 7], 7, "5 - 5 [EVAL] 0 7 [STEP] 7 ^/ 0 [EVAL] 0", "illegal_step"],
    [[6, 13, 19], 12, "13 - ^19 [EVAL] -6 6", "illegal_step"],
    [[6, 13, 19], 12, "^06 + 19 [EVAL] 13 25", "illegal_step"],
    [[6, 13, 19], 12, "19 ^% 6 [EVAL] 1 13", "illegal_step"],
    [[6, 13, 19], 12, "19 - 13 ^+ 6 [EVAL] 12", "missing_eval"],
    [[6, 13, 19], 12, "19 - 13 [EVAL] 6 ^[STATE] 6 6", "wrong_eval"],
    [[6, 13, 19], 12, "19 - 13 [EVAL] 6 6 ^6", "wrong_eval"],
    [[6, 13, 19], 12, "19 + 6 [EVAL] 13 ^13", "wrong_eval"],
    [[6, 6], 12, "6 + 6 [EVAL] 12 ^13", "wrong_eval"],
    [[6, 6], 12, "6 + 6 [EVAL] ^120", "wrong_eval"],
  ])("for %j and %i, %j is %s", (numbers, target, marked, reason) => {
    const verdict = task.score(task.groundTruth({ numbers, target }), marked.replace("^", ""), {});
    expect(verdict).toMatchObject({ reason, at: marked.indexOf("^") });
  });

  test("is exact past 2^53", () => {
    const n = 999_999_999;
    const truth = task.groundTruth({ numbers: [n, n, n], target: n });
    const trace = (product) => `${n} * ${n} [EVAL] ${n} ${product} [STEP] ${product} / ${n} [EVAL] ${n}`;
    expect(task.score(truth, trace(BigInt(n) ** 2n), {}).acc).toBe(1);
    expect(task.score(truth, trace(n * n), {}).reason).toBe("wrong_eval");
  });

  test.each([
    '{"numbers":[6,13,19],"target":12}',
    '{"numbers":[6],"target":6,"budget":1}',
    '{"numbers":[6,1.5],"target":9,"budget":1}',
    '{"numbers":[6,3],"target":"9","budget":1}',
  ])("throws for the ground truth %s", (truth) => {
    expect(() => task.score(truth, "", {})).toThrow(/Bad ground truth for countdown\/trace/);
  });
});

describe("the generator and the teacher", () => {
  test("140,180 easy problems exist", () => {
    expect(task.capacity(easy)).toBe(140_180);
  });

  test("the generator reaches every problem that the capacity counts", () => {
    const small = { ...easy, count: [2, 3], numbers: [1, 5], target: [0, 20], maxValue: 20 };
    const problems = Array.from({ length: 20_000 }, (_, index) => task.generate(stream(index), small));
    expect(new Set(problems.filter(Boolean).map(task.canonical)).size).toBe(task.capacity(small));
  });

  test("both views draw the same problem, whatever the budget", () => {
    for (let index = 0; index < 100; index++) {
      const { numbers, target } = task.generate(stream(index), { ...hard, budget: [3, 30] });
      expect(countdownAnswer.generate(stream(index), countdownAnswer.levels.hard)).toEqual({
        numbers,
        target,
      });
    }
  });

  test("some order of moves gives Figure 1", () => {
    const texts = Array.from({ length: 3000 }, (_, index) => task.solve(PROBLEM, stream(index), easy).text);
    expect(texts.map((text) => `${task.prompt(PROBLEM)} ${text}`)).toContain(FIGURE_1);
  });

  test.each([
    ["easy", easy],
    ["hard", hard],
    ["a small budget", { ...easy, budget: [0, 5] }],
    ["a short context", { ...hard, maxTokens: 128 }],
    ["small values", { ...easy, numbers: [1, 9], target: [1, 12], maxValue: 12 }],
    ["up to six numbers", { ...easy, count: [2, 6], budget: [50, 600] }],
  ])("with %s, traces replay strictly and keep to the limits", (_, settings) => {
    const vocabulary = new Set(traceSource.vocabulary(settings));
    const documents = draws(traceSource, settings, 300);
    expect(documents.length).toBeGreaterThan(200);
    for (const { text, ids } of documents) {
      expect(traceSource.check(text)).toEqual(ids);
      expect(text.split(" ").length).toBeLessThan(settings.maxTokens);
      expect(text.split(" ").filter((token) => !vocabulary.has(token))).toEqual([]);
    }
  });

  test("an imported problem may pass the cap", () => {
    const problem = countdownProblem({ numbers: [91, 60, 70], target: 78 });
    expect(task.solve(problem, stream(0), easy).text).toContain("5460 / 70 [EVAL] 78 [RES] VALID");
  });

  test.each([
    [[3, 3, 8, 8], 24, "needs_fractions"],
    [[1, 1, 1, 1], 24, "unsolvable"],
    [[2 ** 40, 2 ** 40 + 1, 2 ** 41], 7, "too_large"],
  ])("%j for %i is %s", (numbers, target, unsolved) => {
    expect(task.solve({ numbers, target }, stream(0), easy)).toEqual({ unsolved });
  });

  test.each([
    [{ numbers: [1, 500] }, "numbers"],
    [{ target: [1, 500] }, "target"],
    [{ maxTokens: 27 }, "maxTokens"],
    [{ maxTokens: 28 }, undefined],
  ])("the settings %j have their fault at %s", (changes, key) => {
    expect(task.checkSettings({ ...easy, ...changes })?.key).toBe(key);
  });
});

describe("snippets", () => {
  const settings = snippetSource.levels.easy;

  test("the paper's snippet gives away the problem of its last value", () => {
    expect(snippetSource.check(SNIPPET)).toEqual([idOf({ numbers: [6, 13, 19], target: 26 })]);
  });

  test("have no header by default", () => {
    const shape = /^\[STATE\]( \d+){3} \[STEP\] .* \[EVAL\] \d+$/;
    expect(draws(snippetSource, settings, 200).filter(({ text }) => !shape.test(text))).toEqual([]);
  });

  test("a header poses an unrelated problem of the same split", () => {
    const documents = draws(snippetSource, { ...settings, headerShare: 0.5 }, 2000);
    for (const { text, ids } of documents) {
      expect(snippetSource.check(text)).toEqual(ids);
      expect(new Set(ids.map(splitOf)).size).toBe(1);
    }
    expect(documents.filter(({ ids }) => ids.length === 2).length / documents.length).toBeCloseTo(0.5, 1);
  });

  test.each([
    [SNIPPET.replace("26", "27"), "wrong_eval"],
    [SNIPPET.replace("19 - 6", "6 - 19"), "illegal_step"],
    [SNIPPET.replace("[STATE] 13 13", "[STATE] 13 12"), "wrong_state"],
    [SNIPPET.replace("6 13 19", "19 13 6"), "wrong_state"],
    [SNIPPET.replace(" [EVAL] 26", ""), "unfinished"],
    [`${SNIPPET} [RES] INVALID`, "unexpected_token"],
  ])("%j is refused as %s", (text, reason) => {
    expect(() => snippetSource.check(text)).toThrow(reason);
  });
});

test.each([traceSource, snippetSource])(
  "no training text of $id solves a held-out problem on its way",
  (source) => {
    const training = draws(source, { ...source.levels.hard, count: [4, 5] }, 300).filter(
      ({ ids }) => splitOf(ids[0]) === "train",
    );
    const splits = training.flatMap(({ text }) => {
      const target = Number([...text.matchAll(/\[EVAL\] (\d+)/g)].at(-1)[1]);
      const states = [...text.matchAll(/\[STATE\] ([\d ]+) /g)].map((match) =>
        match[1].split(" ").map(Number),
      );
      return [3, 4].map((size) =>
        splitOf(idOf({ numbers: states.findLast((s) => s.length === size), target })),
      );
    });
    expect(new Set(splits)).toEqual(new Set(["train"]));
  },
);

test("steps label each marker, and the prompt's too", () => {
  const labels = task.steps(PROBLEM, FIGURE_1.slice(task.prompt(PROBLEM).length + 1));
  expect(labels).toEqual(traceSource.steps(FIGURE_1));
  expect(labels.join(" ")).toBe(
    "goal budget state step:subtract eval:open state step:add eval:leaf res:invalid backtrack budget " +
      "backtrack budget goal state step:subtract eval:open state step:add eval:leaf res:valid end",
  );
});
