import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { extractAnswer, plainAnswer, searchForAnswer } from "./answer.ts";
import { blankLatex } from "./markup.ts";

const format = { unmarked: /\d+/g };

function read(completion: string, lenient = false) {
  const found = extractAnswer(completion, { lenient }, format);
  return "reason" in found ? `${found.reason}@${found.at}` : found.text;
}

it("finds on the short path what the search finds", () => {
  const textOf = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((all) => all.join(""));
  const arithmetic = textOf(..."1725()()+-*/ ", "**", " **2** ");
  const working = textOf(..."12(-=* \n\n", "or ", "not ", "<think>").map((text) => text && `${text}\n`);
  const formats = fc.record({ verbatim: fc.boolean(), maxLength: fc.constantFrom(4, 2000) });
  let short = 0;
  const property = fc.property(
    working,
    arithmetic,
    formats,
    fc.boolean(),
    (before, value, format, lenient) => {
      const completion = `${before}<answer>${value}</answer>`;
      const found = plainAnswer(completion, format);
      if (!found) return;
      short++;
      expect(found).toEqual(searchForAnswer(completion, { lenient }, format));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
  expect(short).toBeGreaterThan(300);
});

describe("extractAnswer", () => {
  it.each([
    "<answer>83</answer>",
    "<answer>\n 83.\n</answer></answer>",
    "I will use <answer> tags. <answer>83</answer>",
    "<answer>41</answer> no: \\boxed{83}",
    "\\boxed{41} no: <answer>83</answer>",
    "\\boxed {83}",
    "\\boxed{\\ \\color{red}{\\bf 83}\\ }",
    "<answer>The final expression is <b>\u200b83</b> ✅</answer>",
    "\\boxed{1} } no { \\boxed{83} }",
    "\\boxed{\\boxed{83}}",
    "\\boxed{\\displaystyle \\mathbf{\\text{ 83 }}}",
    "\\boxed{<answer>83</answer>}",
    "\\boxed{ never closed \\boxed{83}",
    "<answer>**$83$**.</answer>",
    "<answer>\\(83\\)</answer>",
    "<answer>```text\n83\n```</answer>",
    "<answer>The final answer is: `83`</answer>",
    "<answer>**Answer:** 83</answer>",
    "<answer>The gcd of 249 and 166 is $\\boxed{83}$.</answer>",
    "<answer>\\boxed{83}, so \\boxed{83}</answer>",
    "<think>\\boxed{1}</think><think>\\boxed{2}</think>\\boxed{83}",
    "\\boxed{83}<think>or \\boxed{41}",
  ])("reads 83, and where it stands, in %j", (completion) => {
    expect(extractAnswer(completion)).toMatchObject({ text: "83", start: completion.lastIndexOf("83") });
  });

  it.each([
    ["83", "no_answer@2"],
    ["<think>\\boxed{83}</think>", "no_answer@25"],
    ["<answer>83</think></answer>", "no_answer@27"],
    ["so <think>\\boxed{83}", "unclosed_think@3"],
    ["so <answer>83", "unclosed_answer@3"],
    ["so \\boxed{\\text{83}", "unclosed_answer@3"],
    ["\\boxed{ }", "empty_answer@7"],
    ["\\boxed{83} and then \\boxed{4", "unclosed_answer@20"],
    [`\\boxed{${"1".repeat(2001)}}`, "answer_too_long@2007"],
    ["<answer>\\boxed{41} \\boxed{83}</answer>", "several_answers@26"],
    ["<answer>41 or \\boxed{83}</answer>", "several_answers@21"],
    ["\\boxed{\\boxed{41}, \\boxed{83}}", "\\boxed{41}, \\boxed{83}"],
    ["<answer>not \\boxed{83}</answer>", "bad_format@19"],
    ["<answer>**８ + 2** = **10**</answer>", "8 + 2   =   10"],
    ["<answer>2 ** 3 ** 1</answer>", "2 ** 3 ** 1"],
    ["<answer>**2**3**</answer>", "**2**3**"],
    ["<answer>\\boxed{80} minutes</answer>", "80  minutes"],
  ])("case %#", (completion, expected) => {
    expect(read(completion)).toBe(expected);
  });

  it.each([
    "_ Q _",
    "Q . .\n. . Q\n. Q .",
    "#..\n.#.\n...",
    ". - .",
    "...",
    "answer",
    "no",
    "tag",
    "1 2\n3 4",
    '{"a": 1}',
    "{1, 2}",
    "cats or dogs",
    "admin\nuser\nassistant\nguest",
    "That is wrong, said she",
  ])("leaves the free text %j as it is", (text) => {
    expect(read(`<think>Hm.</think><answer>${text}</answer>`)).toBe(text);
  });

  it("gives the exact content on request, by the same choice of mark", () => {
    const verbatim = (completion: string) => extractAnswer(completion, {}, { verbatim: true });
    expect(verbatim('\\boxed{1} No: <answer> **"a."**\n</answer>')).toMatchObject({ text: ' **"a."**\n' });
    expect(verbatim("<answer>1 or \\boxed{2}</answer>")).toMatchObject({ text: "1 or \\boxed{2}" });
    expect(verbatim("\\boxed{a} or \\boxed{b}")).toMatchObject({ reason: "several_answers" });
  });

  it("ends just past the closing mark", () => {
    expect(extractAnswer("x</think>\\boxed{83} tail")).toMatchObject({ end: 19 });
  });

  it.each([
    ["249 = 3 * 83, so it is **83**.\nHope this helps!", "83"],
    ["The answer is 83, which divides 249.", "83"],
    ["Perhaps the answer is 41.\nNo, it is 83.", "83"],
    ["<answer>83", "83"],
    ["\\boxed{41}, which with 42 makes 83", "41"],
    ["It is one of 1 2 83", "several_answers@17"],
    ["The answer is 83 or 41", "several_answers@14"],
    ["It is \\sqrt{83}", "bad_format@12"],
    ["It is 83%", "bad_format@6"],
    ["<think>83", "unclosed_think@0"],
    [`183${"x".repeat(1998)}`, "no_answer@2001"],
  ])("lenient case %#", (completion, expected) => {
    expect(read(completion, true)).toBe(expected);
  });
});

it("blanks LaTeX without moving anything", () => {
  expect(blankLatex("$4\\,800\\,\\text{s}$ \\frac{1}{2}")).toBe(" 4\\,800        s   \\frac{1}{2}");
});
