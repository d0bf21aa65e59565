import { InputError, randomStream } from "@crosstrain/core";
import { describe, expect, it } from "vitest";
import { gcdTask } from "./gcd.ts";

const stream = randomStream(1, "gcd");

describe("reading a question", () => {
  it.each([
    "What is the greatest common factor of 249 and 166?",
    "What's the GCD of $249$ and $166$?",
    "Compute $\\gcd(249,166)$.",
    "Find \\(\\operatorname{gcd}\\left(166, 249\\right)\\). Let's think step by step and output the final answer within \\boxed{}.",
    "Calculate the highest common divisor (HCF) of the two numbers 249 and 166",
    "Find the largest positive integer that divides both 166 and 249.",
    "What is the largest number that divides 249 and 166 without leaving a remainder?",
    "**Question:** Find the G.C.D. of 249, 166.",
    "$\\gcd\\{249, 166\\}$",
    "Let a = 249 and b = 166. What is gcd(a, b)?",
  ])("%s", (question) => {
    expect(gcdTask.parse(question)).toEqual({ smaller: 166n, larger: 249n });
  });

  it.each([
    ["Calculate the greatest common divisor of 28967 and 14276.", "83"],
    ["Calculate the greatest common divisor of 28,967 and 14{,}276.", "83"],
    ["gcd(0, 5)", "5"],
    ["gcd(18014398509481986, 27021597764222979)", "9007199254740993"],
  ])("%s is %s", (question, answer) => {
    expect(gcdTask.groundTruth(gcdTask.parse(question))).toBe(answer);
  });

  it.each([
    "What is the least common multiple of 249 and 166?",
    "What is twice the gcd of 249 and 166?",
    "What is the gcd of 249, 166 and 83?",
    "What is the gcd of 249 and 166, plus 1?",
    "What is the gcd of 24.9 and 166?",
    "What is the gcd of 249 and 166.5?",
    "What is the gcd of 249 and 166!?",
    "What is the gcd of 249! and 166?",
    "What is the gcd of 2^49 and 166?",
    "What is the gcd of 249,166?",
    "gcd(12,345,678)",
    "gcd(0, 0)",
    `gcd(${"9".repeat(101)}, 3)`,
  ])("refuses %s", (question) => {
    expect(() => gcdTask.parse(question)).toThrow(InputError);
  });
});

it("agrees with trying every divisor, and has no shortcut", () => {
  const problems = Array.from({ length: 500 }, (_, i) => gcdTask.generate(stream(i), gcdTask.levels.easy));
  const found = problems.filter((problem) => problem !== undefined);
  expect(found.length).toBeGreaterThan(480);
  for (const problem of found) {
    let divisor = problem.smaller;
    while (problem.smaller % divisor || problem.larger % divisor) divisor--;
    expect(gcdTask.groundTruth(problem)).toBe(String(divisor));
    expect([problem.smaller, problem.larger - problem.smaller]).not.toContain(divisor);
    expect(problem.larger).toBeLessThan(1000n);
  }
});

it("is exact past 2^53", () => {
  const settings = { operandDigits: [40, 40], answerDigits: [20, 20] } as const;
  const problem = gcdTask.generate(stream(0), settings)!;
  const answer = gcdTask.groundTruth(problem);
  expect([answer.length, gcdTask.size(problem)]).toEqual([20, 40]);
  expect([problem.smaller % BigInt(answer), problem.larger % BigInt(answer)]).toEqual([0n, 0n]);
});

describe("scoring", () => {
  const reasonOf = (answer: string, truth = "83") => gcdTask.score(truth, `\\boxed{${answer}}`, {}).reason;

  it.each([
    "083",
    "(83)",
    "gcd(249, 83) = gcd(83, 0) = 83",
    "+83",
    "83.",
    "x = 83",
    "\\gcd(249, 166) = \\mathbf{83}",
    "\\text{GCD} = 83",
    "eighty-three",
  ])("accepts %s", (answer) => expect(reasonOf(answer)).toBe("correct"));

  it.each([
    ["83.0000000000000000001", "wrong_answer"],
    ["83 \\text{ or } 166", "several_answers"],
    ["41 = 83", "bad_format"],
    ["83!", "bad_format"],
    ["83\\%", "bad_format"],
    ["x \\ne 83", "bad_format"],
    ["\\pm 83", "bad_format"],
  ])("gives %s the reason %s", (answer, reason) => expect(reasonOf(answer)).toBe(reason));

  it("reads thousands parted by a space", () => expect(reasonOf("14 060", "14060")).toBe("correct"));

  it.each(["", "8 3", "83.5", "0x53", "{}"])("throws for the ground truth %j", (truth) => {
    expect(() => gcdTask.score(truth, "", {})).toThrow(InputError);
  });
});

it("has a capacity just above the most rows that the cap on answers allows", () => {
  const counts = Array.from({ length: 100 }, () => 0);
  for (let a = 10; a < 1000; a++) {
    for (let b = a + 1; b < 1000; b++) {
      let [answer, rest] = [b, a];
      while (rest) [answer, rest] = [rest, answer % rest];
      if (answer < 100 && answer !== a && answer !== b - a) counts[answer]!++;
    }
  }
  const canFill = (rows: number) =>
    counts.reduce((sum, count) => sum + Math.min(count, rows * 0.03), 0) >= rows;
  const capacity = gcdTask.capacity!(gcdTask.levels.easy);
  expect([canFill(capacity), canFill(capacity / 2)]).toEqual([false, true]);
});
