import { InputError, type Scorer } from "@crosstrain/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { choice, exact, mathScorer, number } from "./index.ts";

const math = mathScorer((truth, answer) => (truth === answer ? "correct" : "wrong_answer"));

const CASES: [Scorer, truth: string, right: string[], wrong: string[]][] = [
  [
    exact,
    "cantèri",
    [" cantèri\n", "cante\u0300ri", "\\boxed{\\text{cantèri}}"],
    ["canteri", "Cantèri", "cantèri.", "cantèri cantèri", "cantèri\ncantèra", "not cantèri"],
  ],
  [exact, "#### <answer>", [], ["<answer>"]],
  [
    number,
    "1234",
    ["1,234", "1234.0", "$1,234", "\\boxed{\\$1{,}234}", "1234 apples", "x = 1234", "It is 1234 in all."],
    ["1235", "-1234", "1234 or 5", "5, 1234", "1234 thousand", "1234 or more", "It is not 1234.", "1234^2"],
  ],
  [number, "-0.5", ["-1/2", "−.5", "\\boxed{-\\frac{1}{2}}", "-$0.50"], ["0.5", "-0.51"]],
  [
    choice,
    "B",
    ["b", "(B)", "B)", "B.", "**B**", "B. Paris", "(B) Paris", "B. John F. Kennedy", "B. Either A or C"],
    ["A", "B or C", "B, C", "BC", "B. Paris or C. Rome", "B. Paris\nC. Rome", "B. Paris, or maybe C", "B\nC"],
  ],
  [choice, "A. Paris", ["A", "Paris"], ["A cat", "A. Paris B. Rome", "(A) (B)", "B. Paris"]],
  [math, "\\frac{x}{2}", ["$\\frac{x}{2}$"], ["\\frac{x}{2} \\text{ or 6}"]],
];

describe.each(CASES)("case %#", (scorer, truth, right, wrong) => {
  const acc = (completion: string): number => scorer.score(truth, completion, {}).acc;
  const isPlain = !truth.includes("<");
  const endings = [
    `We add 3 and 4.\n#### ${truth}`,
    `We add 3 and 4. #### ${truth}\nThe answer is: ${truth}`,
    `#### Step 1\nAdd 3.\nSo it is $\\boxed{${truth}}$.\n#### Check\nIt holds.`,
    `Add 3. <answer>${truth}</answer>`,
    `Add 3.\nThe answer is ${truth}.`,
    `<think>\\boxed{7}</think>\n${truth}<|im_end|>`,
  ];
  const hedges = [
    "",
    `${truth} or 7`,
    `#### 7\n#### ${truth}`,
    `#### 7 or #### ${truth}`,
    `\\boxed{7}\n#### ${truth}`,
    `\\boxed{7} or \\boxed{${truth}}`,
    `#### ${truth}\nNo, that is wrong.`,
    `<think>${truth}`,
  ];

  it("pays each way to give the answer", () => {
    expect([truth, ...right, ...(isPlain ? endings : [])].filter((text) => acc(text) !== 1)).toEqual([]);
  });

  it("pays no near miss and no hedge", () => {
    expect([...wrong, ...hedges].filter((text) => acc(text) !== 0)).toEqual([]);
  });

  it("gives any text a verdict that points into it", () => {
    const piece = fc.constantFrom(
      "####",
      "\n",
      " ",
      "<answer>",
      "</answer>",
      "\\boxed{",
      "}",
      "answer:",
      truth,
    );
    const text = fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));
    fc.assert(
      fc.property(text, fc.boolean(), (completion, lenient) => {
        const { score, acc: solved, at, reason } = scorer.score(truth, completion, { lenient });
        return score === solved && (reason === "correct") === (solved === 1) && at <= completion.length;
      }),
      { seed: 1 },
    );
  });
});

it("reads a number in running text only when lenient", () => {
  const reply = "3 and 4 make 7.\nTwice that gives 14";
  expect([false, true].map((lenient) => number.score("14", reply, { lenient }).acc)).toEqual([0, 1]);
});

it.each([
  [exact, " "],
  [number, "many"],
  [choice, "Paris"],
  [math, ""],
])("$id refuses a ground truth that no reply could match", (scorer, truth) => {
  expect(() => scorer.score(truth, "", {})).toThrow(InputError);
});
