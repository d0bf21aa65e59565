import { randomStream } from "@crosstrain/core";
import { describe, expect, test } from "vitest";
import { satProblem } from "./problem.ts";
import { satAnswer, satSearch, satTrace as task } from "./search.ts";

const [traceSource, snippetSource] = satSearch.sources;

const stream = randomStream(1, "test");
const { easy, hard } = task.levels;

const PROBLEM = satProblem({ clauses: JSON.parse("[[4,-3,1],[4,-2,-3],[-2,-3,-4]]") });
const FIGURE_1 = `
  [GOAL] T [BUDGET] 12 [STATE] !v2 | !v3 | !v4 & !v2 | !v3 | v4 & v1 | !v3 | v4
  [STEP] v2 T [EVAL] !v3 | !v4 & !v3 | v4 & v1 | !v3 | v4 [STATE] !v3 | !v4 & !v3 | v4 & v1 | !v3 | v4
  [STEP] v3 T [EVAL] !v4 & v1 | v4 & v4 [STATE] !v4 & v1 | v4 & v4
  [STEP] v4 T [EVAL] F [RES] INVALID [BACKTRACK] [BUDGET] 11 [GOAL] T [STATE] !v4 & v1 | v4 & v4
  [STEP] v4 F [EVAL] F [RES] INVALID [BACKTRACK] [BUDGET] 10 [BACKTRACK] [BUDGET] 9
  [GOAL] T [STATE] !v3 | !v4 & !v3 | v4 & v1 | !v3 | v4 [STEP] v3 F [EVAL] T [RES] VALID [END]`
  .trim()
  .replace(/\s+/g, " ");
const SNIPPET = FIGURE_1.slice(FIGURE_1.indexOf("[STATE]"), FIGURE_1.indexOf(" [RES]"));

function draws(source, settings, tries: number) {
  return Array.from({ length: tries }, (_, index) => source.draw(stream(index), settings)).filter(Boolean);
}

describe("the teacher", () => {
  test("writes Figure 1, token for token", () => {
    expect(`${task.prompt(PROBLEM)} ${task.solve(PROBLEM, stream(0), easy).text}`).toBe(FIGURE_1);
  });

  test("skips a dead branch that the budget cannot pay for", () => {
    const { text, shortened } = task.solve({ ...PROBLEM, budget: 2 }, stream(0), easy);
    expect(text).toMatch(/^v2 T [^B]* \[STEP\] v3 F \[EVAL\] T \[RES\] VALID \[END\]$/);
    expect(shortened).toBe(true);
  });

  test.each([
    ["easy", easy],
    ["hard", hard],
    ["a small budget", { ...hard, budget: [0, 4] }],
    ["a short context", { ...hard, maxTokens: 256 }],
    ["twelve variables", { ...hard, variables: [12, 12], maxTokens: 2048 }],
  ])("with %s, traces and snippets replay strictly and keep to the limits", (_, settings) => {
    for (const source of [traceSource, snippetSource]) {
      const vocabulary = new Set(source.vocabulary(settings));
      const documents = draws(source, { ...settings, headerShare: 0.5 }, 200);
      expect(documents.length).toBeGreaterThan(50);
      for (const { text, ids } of documents) {
        expect(source.check(text)).toEqual(ids);
        expect(text.split(" ").length).toBeLessThan(settings.maxTokens);
        expect(text.split(" ").filter((token) => !vocabulary.has(token))).toEqual([]);
      }
    }
  });

  test("solves every generated problem, however short the context", () => {
    const settings = { ...hard, maxTokens: 200 };
    const problems = Array.from({ length: 300 }, (_, i) => task.generate(stream(i), settings)).filter(
      Boolean,
    );
    expect(problems.length).toBeGreaterThan(10);
    for (const problem of problems) expect(task.solve(problem, stream(0), settings)).toHaveProperty("text");
  });
});

describe("the verifier", () => {
  test.each([
    ["v2 T [EVAL] v4 | v1 | !v3 & !v4 | !v3 & v4 | !v3^", "unfinished"],
    ["v2 F [EVAL] v1 | !v3 | v4 & v1 | v1 | !v3 | v4 [STEP] v1 T [EVAL] T^", "unterminated"],
    ["v4 T [EVAL] !v2 | !v3 [STEP] v1 F [EVAL] !v2 | !v3 [STEP] v2 F [EVAL] T^", "unterminated"],
    ["^v5 T [EVAL] T", "illegal_step"],
    ["^!v3 T [EVAL] T", "illegal_step"],
    ["v3 ^false [EVAL] T", "illegal_step"],
    ["v4 T [EVAL] !v2 | !v3 [STEP] ^v4 T", "illegal_step"],
    ["v4 T [EVAL] !v2 ^& !v3", "wrong_eval"],
    ["v4 T [EVAL] !v2 ^!v3", "wrong_eval"],
    ["v4 T [EVAL] !v2 ^[STATE]", "wrong_eval"],
    ["v4 T [EVAL] !v2 | ^[STATE]", "wrong_eval"],
    ["v4 T [EVAL] !v2 | !v3 | ^v1", "wrong_eval"],
    ["v4 T [EVAL] !v2 | !v3 & ^[STATE]", "wrong_eval"],
    ["v4 T [EVAL] !v2 | !v3 & ^v1", "wrong_eval"],
    ["v4 T [EVAL] ^F", "wrong_eval"],
    ["v2 T [EVAL] !v3 | !v4 & !v3 | v4 ^[STATE]", "wrong_eval"],
    ["v2 T [EVAL] v1 | ^!v4", "wrong_eval"],
    ["v3 F [EVAL] T ^& v1", "wrong_eval"],
  ])("%j is %s", (marked, reason) => {
    const verdict = task.score(task.groundTruth(PROBLEM), marked.replace("^", ""), {});
    expect(verdict).toMatchObject({ reason, at: marked.indexOf("^") });
  });

  test("takes every prefix of Figure 1 as unfinished until the goal", () => {
    for (let end = 0; end < FIGURE_1.lastIndexOf(" [RES]"); end++) {
      const verdict = task.score(task.groundTruth(PROBLEM), FIGURE_1.slice(0, end), {});
      expect(verdict).toMatchObject({ reason: "unfinished", at: end });
    }
  });

  test.each(["[]", "[[]]", "[[0]]", "[[1.5]]", "[1]", '[["1"]]'])("throws for the clauses %s", (clauses) => {
    expect(() => task.score(`{"clauses":${clauses},"budget":1}`, "", {})).toThrow(/Bad ground truth/);
  });
});

describe("the generator", () => {
  test("reaches all 4,960 formulas of three clauses", () => {
    const settings = { ...easy, clauses: [3, 3] };
    const formulas = Array.from({ length: 70_000 }, (_, i) =>
      task.canonical(task.generate(stream(i), settings)),
    );
    expect([new Set(formulas).size, task.capacity(settings)]).toEqual([4960, 4960]);
  });

  test("draws the same problem for both views, whatever the budget", () => {
    for (let index = 0; index < 100; index++) {
      const problem = task.generate(stream(index), { ...hard, budget: [3, 30] });
      expect(satAnswer.generate(stream(index), satAnswer.levels.hard)?.clauses).toEqual(problem?.clauses);
    }
  });

  test.each([
    [{ clauses: [3, 29] }, "clauses"],
    [{ maxTokens: 40 }, "maxTokens"],
    [{ misleading: true, variables: [4, 9] }, "variables"],
    [{ clauses: [28, 28] }, undefined],
  ])("the settings %j have their fault at %s", (changes, key) => {
    expect(task.checkSettings({ ...easy, ...changes })?.key).toBe(key);
  });
});

describe.each([task, satAnswer])("the baselines of $id", (view) => {
  function rate(name: string, settings): number {
    const problems = Array.from({ length: 3000 }, (_, i) => view.generate(stream(i), settings)).filter(
      Boolean,
    );
    const solved = problems.filter((problem, i) => {
      const completion = view.baselines[name].write(problem, stream(10_000 + i));
      return view.score(view.groundTruth(problem), completion, {}).acc;
    });
    return solved.length / problems.length;
  }

  // Three standard errors of 3,000 problems.
  const TOLERANCE = 0.03;

  test.each([
    [3, 0.66, 1],
    [6, 0.41, 0.85],
    [9, 0.25, 0.55],
    [12, 0.15, 0.32],
  ])("with %i clauses, random choices solve %f and the first literal %f", (count, random, first) => {
    const settings = { ...view.levels.easy, clauses: [count, count] };
    expect(Math.abs(rate("random_choices", settings) - random)).toBeLessThan(TOLERANCE);
    expect(Math.abs(rate("first_literal", settings) - first)).toBeLessThan(TOLERANCE);
  });

  test.each([
    ["easy", 0.94],
    ["hard", 0.44],
  ])("at the %s level the first literal solves %f", (level, first) => {
    expect(Math.abs(rate("first_literal", view.levels[level]) - first)).toBeLessThan(TOLERANCE);
  });
});

test("the paper's snippet replays, and has no verdict among its steps", () => {
  expect(snippetSource.check(SNIPPET)).toEqual(traceSource.check(FIGURE_1));
  expect(snippetSource.steps(SNIPPET).join(" ")).toBe(
    "state step:assign eval:open state step:assign eval:open state step:assign eval:leaf",
  );
  expect(() => snippetSource.check(SNIPPET.replace(/F$/, "T"))).toThrow("wrong_eval");
  expect(() => snippetSource.check(FIGURE_1)).toThrow("unexpected_token");
  expect(() => traceSource.check(FIGURE_1.replace("11", "10"))).toThrow("wrong_bookkeeping");
});

test("settings under which next to no formula is satisfiable are refused at once", () => {
  const faultAt = (variables: number, clauses: number) =>
    satAnswer.checkSettings({ variables: [variables, variables], clauses: [clauses, clauses] })?.message;
  expect(faultAt(20, 200)).toContain("a ratio of 10");
  expect(faultAt(50, 500)).toContain("a ratio of 10");
  expect([faultAt(4, 28), faultAt(50, 218)]).toEqual([undefined, undefined]);
});
