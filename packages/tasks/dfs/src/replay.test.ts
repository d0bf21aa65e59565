import { describe, expect, test } from "vitest";
import { directTraceTokens, type SearchRules, type SearchSpace, teach, traceScorer } from "./index.ts";
import { MAX_TRACE_LENGTH } from "./replay.ts";

/** A family of its own, to show that nothing here knows Countdown or 3-SAT: spell a word of a's and b's. */
function spelling(goal: string): SearchSpace<string> & SearchRules<string> {
  const letters = ["a", "b"];
  return {
    goal: `_${goal}`,
    root: "_",
    stepLength: 1,
    show: (state) => state,
    outcome: (state) => (state.length <= goal.length ? "open" : state === `_${goal}` ? "solved" : "dead"),
    moves: () => [0, 1],
    apply: (state, move) => state + letters[move],
    showMove: (_, move) => letters[move],
    wordCount: () => 1,
    isSolvable: (state) => `_${goal}`.startsWith(state),
    play: (state, [letter]) => (letters.includes(letter) ? state + letter : undefined),
    legalSteps: () => letters.map((letter) => [letter]),
    mismatch: (state, words) => (words[0] !== state ? 0 : words.length > 1 ? 1 : undefined),
    isStateWord: (word) => word.startsWith("_"),
  };
}

const scorer = traceScorer({ taskId: "spelling", example: "{}", read: (json) => spelling(json.goal) });
const truth = (goal = "ab", budget = 3) => JSON.stringify({ goal, budget });
const PROMPT = "[GOAL] _ab [BUDGET] 3 [STATE] _ [STEP]";
const DEAD_END = "a [EVAL] _a [STATE] _a [STEP] a [EVAL] _aa [RES] INVALID";
const SOLVED = `${DEAD_END} [BACKTRACK] [BUDGET] 2 [GOAL] _ab [STATE] _a [STEP] b [EVAL] _ab`;
const FULL = `${SOLVED} [RES] VALID [END]`;

/** The text marks the expected `at` with a caret. */
function expectVerdict(marked: string, reason: string, score: number, options = {}) {
  const verdict = scorer.score(truth(), marked.replace("^", ""), options);
  expect(verdict).toEqual({ score, acc: Math.min(1, score), reason, at: marked.indexOf("^") });
}

describe("the teacher", () => {
  test("writes the whole search when it fits", () => {
    expect(teach(spelling("ab"), { budget: 3, maxTokens: 99 })).toEqual({ text: FULL, shortened: false });
  });

  test("is shortened exactly when the whole search would pass a limit, and then keeps to it", () => {
    const length = (text: string) => 1 + 7 + text.split(" ").length;
    const whole = teach(spelling("bbb"), { budget: 99, maxTokens: 9999 }).text;
    const direct = directTraceTokens(1, [1, 1, 1]);
    expect(teach(spelling("bbb"), { budget: 99, maxTokens: direct - 1 })).toEqual({ unsolved: "too_large" });
    for (let budget = 0; budget <= 12; budget++) {
      for (let maxTokens = direct; maxTokens <= length(whole) + 1; maxTokens++) {
        const { text, shortened } = teach(spelling("bbb"), { budget, maxTokens });
        expect(scorer.score(truth("bbb", budget), text, { strict: true }).reason).toBe("correct");
        expect(length(text)).toBeLessThanOrEqual(maxTokens);
        expect(shortened).toBe(budget < 7 + 3 + 1 || maxTokens < length(whole));
      }
    }
  });

  test("reports a goal that no search reaches", () => {
    expect(teach(spelling("ac"), { budget: 3, maxTokens: 99 })).toEqual({ unsolved: "unsolvable" });
  });
});

describe("the verifier", () => {
  test.each([
    [`${FULL}^`, "correct", 1.1],
    [`${PROMPT} ${FULL}^ \n`, "correct", 1.1],
    [`\t${FULL.replaceAll(" ", "\r\n\u00a0 ")}^`, "correct", 1.1],
    ["[STEP] a [EVAL] _a [STEP] b [EVAL] _ab [RES] VALID [END]^", "correct", 1.1],
    ["b [EVAL] _b [RES] [BACKTRACK] [GOAL] 7 [STEP] a [EVAL] _a [STEP] b [EVAL] _ab^", "unterminated", 1],
    [`${SOLVED}^ [RES] VAL`, "unterminated", 1],
    [`${SOLVED}^ [RES] INVALID [END]`, "extra_text", 1],
    [`${SOLVED}^ [END]`, "extra_text", 1],
    [`${SOLVED}^ and so it is solved`, "extra_text", 1],
    [`${FULL}^ [END]`, "extra_text", 1],
    [`${SOLVED} ^_b`, "wrong_eval", 0],
    ["^c [EVAL] _c", "illegal_step", 0],
    ["[STEP] ^[EVAL] _a", "illegal_step", 0],
    [`${DEAD_END} ^[STEP] b`, "illegal_step", 0],
    ["a ^[STATE] _a", "missing_eval", 0],
    ["a ^[EVAL]_a", "missing_eval", 0],
    ["a [EVAL] ^[STATE] _a", "wrong_eval", 0],
    ["a [EVAL] ^_a[STATE] _a", "wrong_eval", 0],
    ["a [EVAL] _a [STATE] ^_b", "wrong_state", 0],
    ["a [EVAL] _a ^[EVAL] _a", "unexpected_token", 0],
    ["a [EVAL] _a ^[THINK]", "unexpected_token", 0],
    [`${DEAD_END} ^again`, "unexpected_token", 0],
    ["^[BACKTRACK]", "backtrack_at_root", 0],
    [`${"b [EVAL] _b [BACKTRACK] [STEP] ".repeat(3)}b [EVAL] _b ^[BACKTRACK]`, "over_budget", 0],
    [`${DEAD_END} ^[END]`, "ended_unsolved", 0],
  ])("%j is %s", (marked, reason, score) => expectVerdict(marked, reason, score));

  test("takes every prefix of a true trace as unfinished, even inside a word", () => {
    const whole = `${PROMPT} ${SOLVED}`;
    for (const strict of [false, true]) {
      for (let end = 0; end < whole.length; end++) {
        expectVerdict(`${whole.slice(0, end)}^`, "unfinished", 0, { strict });
      }
    }
  });

  test("takes the bonus from the options", () => {
    expectVerdict(`${FULL}^`, "correct", 1.5, { terminationBonus: 0.5 });
    expectVerdict(`${FULL}^`, "correct", 1, { terminationBonus: 0 });
  });

  test.each([
    ["[BUDGET] 2", "[BUDGET] ^3"],
    ["[BUDGET] 2 [GOAL]", "^[GOAL]"],
    ["[GOAL] _ab", "[GOAL] ^_aa"],
    ["[GOAL] _ab [STATE]", "^[STATE]"],
    ["[RES] INVALID", "[RES] ^VALID"],
    ["[RES] INVALID ", "^"],
    ["[RES] VALID", "[RES] ^INVALID"],
    ["[END]", "[END] ^[END]"],
  ])("minds %j turned into %j only in strict mode", (right, wrong) => {
    const marked = FULL.replace(right, wrong);
    expectVerdict(marked, "wrong_bookkeeping", 0, { strict: true });
    expect(scorer.score(truth(), marked.replace("^", ""), {}).acc).toBe(1);
  });

  test("reads no further than its limit", () => {
    const padding = " ".repeat(MAX_TRACE_LENGTH);
    expectVerdict(`${padding}^${FULL}`, "too_long", 0);
    expectVerdict(`${FULL}^${padding}more`, "extra_text", 1);
    expectVerdict(`^c${padding}`, "illegal_step", 0);
  });

  test.each([-1, 1.5, "3", null])("throws for the budget %j", (budget) => {
    expect(() => scorer.score(truth("ab", budget), FULL, {})).toThrow(/budget must be a whole number/);
  });
});

describe("the search tree", () => {
  test("has a node for each accepted step", () => {
    const tree = scorer.searchTree(truth(), FULL);
    expect(tree.nodes.map((node) => [node.parent, node.outcome, FULL.slice(node.start, node.end)])).toEqual([
      [undefined, "open", ""],
      [0, "open", "a [EVAL] _a"],
      [1, "dead", "[STEP] a [EVAL] _aa"],
      [1, "solved", "[STEP] b [EVAL] _ab"],
    ]);
    expect(tree.nodes[2].leftAt).toBe(FULL.indexOf("[BACKTRACK]"));
    expect(tree).toMatchObject({ current: 3, backtracks: 1, solvedAfterDeadEnd: true });
    expect(tree.fault).toBeUndefined();
  });

  test("tells a change of mind from a dead end", () => {
    const tree = scorer.searchTree(truth(), "b [EVAL] _b [BACKTRACK] [STEP] a [EVAL] _a [STEP] b [EVAL] _ab");
    expect(tree).toMatchObject({ solvedAfterBacktrack: true, solvedAfterDeadEnd: false });
  });

  test("stops at the first fault", () => {
    const tree = scorer.searchTree(truth(), "a [EVAL] _a [STEP] a [EVAL] _ab [RES] VALID [END]");
    expect(tree.nodes).toHaveLength(2);
    expect(tree).toMatchObject({ current: 1, fault: { reason: "wrong_eval", start: 28, end: 31 } });
  });
});
