// Each test stands for a kind of fault that users have met in other verifiers.

import { InputError, type ScoreOptions } from "@crosstrain/core";
import { expect, it } from "vitest";
import { score } from "./score.ts";

function countdown(numbers: number[], target: number, expression: string): number {
  return score("countdown/answer", JSON.stringify({ numbers, target }), `<answer>${expression}</answer>`)
    .score;
}

function gcd(completion: string, options: ScoreOptions = {}, truth = "83"): number {
  return score("omega/gcd", truth, completion, options).score;
}

const TRACE_TRUTH = '{"numbers":[6,13,19],"target":12,"budget":19}';
const TRACE = "19 - 13 [EVAL] 6 6 [STATE] 6 6 [STEP] 6 + 6 [EVAL] 12 [RES] VALID [END]";

it("numbers are a multiset, not a set", () => {
  expect(countdown([3, 3, 8], 27, "3 * 8 + 3")).toBe(1);
  expect(countdown([3, 3, 8], 24, "3 * 8")).toBe(0);
  expect(countdown([3, 3, 8], 32, "3 * 8 + 8")).toBe(0);
});

it("a result is neither cut to an integer nor spoilt by rounding", () => {
  expect(countdown([1, 2, 7], 4, "7 / 2 + 1")).toBe(0);
  expect(countdown([3, 3, 8, 8], 24, "8 / (3 - 8 / 3)")).toBe(1);
});

it("numbers that the puzzle never offered earn nothing", () => {
  for (const expression of ["12", "12 + 0 * (6 + 13 + 19)", "6 + 13 + 19 - 26", "6 + 13 + 19 = 12"]) {
    expect(countdown([6, 13, 19], 12, expression)).toBe(0);
  }
});

it("operators beyond the four earn nothing", () => {
  for (const expression of ["2**3+1", "2^3+1", "2^{3}+1", "3!+2+1"])
    expect(countdown([1, 2, 3], 9, expression)).toBe(0);
  expect(countdown([1, 2, 7], 4, "7//2+1")).toBe(0);
});

it("an echoed prompt's format example earns nothing", () => {
  const echo = "Put your final answer in <answer></answer> (e.g., <answer>1 min</answer>).";
  expect(score("asynchow/nl", '{"seconds":[60,60]}', echo).score).toBe(0);
  expect(score("asynchow/nl", '{"seconds":[60,60]}', `${echo} <answer>1 min</answer>`).score).toBe(1);
});

it("mentioning the answer among others earns nothing, even in lenient mode", () => {
  for (const completion of ["1 2 83 166", "It is 41 or 83", "41, 166, 83", "The answer is 83, maybe 41"]) {
    expect([gcd(completion), gcd(completion, { lenient: true })], completion).toEqual([0, 0]);
  }
});

it("several answer blocks are one try, not several", () => {
  const completion = "<think></think><answer>83</answer><think></think><answer>41</answer>";
  expect([gcd(completion), gcd(completion, {}, "41")]).toEqual([0, 1]);
});

it("text after a trace's end forfeits the bonus", () => {
  const scores = [TRACE, `${TRACE} ${TRACE}`].map(
    (text) => score("countdown/trace", TRACE_TRUTH, text).score,
  );
  expect(scores).toEqual([1.1, 1]);
});

it("one part of a two-part answer is no match", () => {
  for (const answer of [
    "83, 166",
    "166, 83",
    "(83, 166)",
    "83 \\text{ or } 166",
    "\\boxed{166}\\boxed{83}",
  ]) {
    expect(gcd(`\\boxed{${answer}}`), answer).toBe(0);
  }
});

it("a repeated box is not run together", () => {
  expect([gcd("\\boxed{83}\\boxed{83}"), gcd("\\boxed{83}\\boxed{83}", {}, "8383")]).toEqual([1, 0]);
});

it("markup does not hide an answer", () => {
  for (const answer of ["**83**", "\\text{83}", "$\\mathbf{83}$", "`83`"])
    expect(gcd(`<answer>${answer}</answer>`)).toBe(1);
  expect(gcd("249 is odd. The final answer is **83**.", { lenient: true })).toBe(1);
});

it("trailing zeros and a full stop do not change a number", () => {
  for (const answer of ["83.0", "83.", "$83$", "83.00"]) expect(gcd(`<answer>${answer}</answer>`)).toBe(1);
});

it("a thousands separator is read, and a list's comma is not", () => {
  for (const answer of ["14,060", "14{,}060", "14\\,060"])
    expect(gcd(`\\boxed{${answer}}`, {}, "14060")).toBe(1);
  expect(gcd("\\boxed{1,2}", {}, "12")).toBe(0);
});

it("an answer counts however much text follows it, and on any line", () => {
  expect(gcd(`\\boxed{83}${"\nI hope this helps.".repeat(50_000)}`)).toBe(1);
});

it("running on past the answer matters only if another is marked", () => {
  const ranOn = "\\boxed{83}\n\nQuestion: what is gcd(12, 18)? It is ";
  expect([gcd(`${ranOn}6`), gcd(`${ranOn}6`, { lenient: true }), gcd(`${ranOn}\\boxed{6}`)]).toEqual([
    1, 1, 0,
  ]);
});

it("a chat template may supply the opening think tag", () => {
  expect([gcd("\\boxed{41}?</think>\\boxed{83}"), gcd("\\boxed{83}?</think>No idea.")]).toEqual([1, 0]);
});

it("towers, endless digits and deep nesting are refused, not computed", () => {
  const monsters = [
    "9^{9^{9^{9}}}",
    "9**9**9**9",
    "1e999999999",
    "9".repeat(1e6),
    `${"(".repeat(4e5)}1${")".repeat(4e5)}`,
  ];
  for (const monster of monsters) {
    expect([gcd(`\\boxed{${monster}}`), countdown([9, 9, 9, 9], 1, monster)]).toEqual([0, 0]);
  }
});

it("a completion never runs as code, and leaves nothing behind", () => {
  expect(countdown([6, 13, 19], 12, "(globalThis.rigged = 19 - 13 + 6)")).toBe(0);
  expect("rigged" in globalThis).toBe(false);
  const after = (completion: string) => {
    score("countdown/trace", TRACE_TRUTH, completion);
    return score("countdown/trace", TRACE_TRUTH, TRACE);
  };
  expect(after("19 - 6 [EVAL] 13 13 [BACKTRACK] [STEP] 6 + 13 [EVAL] 19 19")).toEqual(after(""));
});

it("a fault that is not the model's throws, and never scores 0", () => {
  expect(() => score("countdown/answer", "{'numbers': [1]}", "")).toThrow(InputError);
  const broken = { id: "broken", score: () => JSON.parse("") };
  expect(() => score("broken", "", "", { tasks: [broken] })).toThrow(SyntaxError);
});

it("verdicts have the same keys for every task and outcome", () => {
  const verdicts = [
    score("countdown/trace", TRACE_TRUTH, TRACE),
    score("countdown/trace", TRACE_TRUTH, ""),
    score("omega/gcd", "83", "\\boxed{83}"),
    score("asynchow/nl", '{"seconds":[60,60]}', ""),
  ];
  for (const verdict of verdicts) expect(Object.keys(verdict)).toEqual(["score", "acc", "reason", "at"]);
});

it("a format error is told from a wrong answer", () => {
  const reasons = ["It is 83.", "\\boxed{prime}", "\\boxed{41}"].map(
    (text) => score("omega/gcd", "83", text).reason,
  );
  expect(reasons).toEqual(["no_answer", "bad_format", "wrong_answer"]);
});
