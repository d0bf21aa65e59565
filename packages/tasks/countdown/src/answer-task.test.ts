import { randomStream, Rational } from "@crosstrain/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countdownAnswer as task, countdownTrace } from "./search.ts";
import { countdownProblem } from "./problem.ts";
import { judgeEquation, judgeExpression } from "./score-answer.ts";

const stream = randomStream(1, "test");
const { easy } = task.levels;
const r = String.raw;

function verdictOf(numbers: number[], target: number, answer: string) {
  return task.score(JSON.stringify({ numbers, target }), `<answer>${answer}</answer>`, {});
}

describe("scoring", () => {
  test.each([
    "(7+1)/2",
    "(7 + 1) / 2 =",
    "(7 + 1) / 2 (= 4)",
    "(7 + 1) / 2 equals 4",
    "(7 + 1) / 2 == 4",
    "(7 + 1) / 2 → 8 / 2 -> 4",
    "4 = (1 + 7) / 2",
    "(7 + 1) / 2 = 8 / 2 = 4",
    "（7＋1）÷ 2 ＝ 4",
    "[7 + 1] / 2.0",
    "-(-7 − 1) / 2",
    "**(7 + 1) / 2** ",
    "`(7 + 1) / 2`",
    "$(7 + 1) / 2$ = 4.",
    r`\left(7 + 1\right) \div 2`,
    r`\left\{7 + 1\right\} \div 2`,
    r`\bigl(7\,+\,1\bigr) / 2 &= 4`,
    r`\dfrac{7 + 1}{2} = \mathbf{4}`,
    r`\frac{7 + 1}2`,
  ])("%j makes 4", (answer) => expect(verdictOf([1, 2, 7], 4, answer).reason).toBe("correct"));

  test.each([
    "3(1 + 2)",
    "(1 + 2)3",
    "(1 + 2)(3)",
    "3 x (1 + 2)",
    "3×(1+2)",
    r`3 \cdot (1+2)`,
    r`3 \* (1+2)`,
  ])("%j makes 9", (answer) => expect(verdictOf([1, 2, 3], 9, answer).reason).toBe("correct"));

  test.each([
    [[2, 1000], 500, "1,000 / 2"],
    [[2, 1000], 500, r`\frac{1{,}000}{2}`],
    [[3, 3, 8, 8], 24, r`\frac{8}{3 - \frac83}`],
    [[1, 999_999_999, 999_999_999, 999_999_999], 1_000_000_000, "999999999 * 999999999 / 999999999 + 1"],
  ])("%j make %i as %j", (numbers, target, answer) => {
    expect(verdictOf(numbers, target, answer).reason).toBe("correct");
  });

  test.each([
    ["^7 + 1 + 2", "wrong_answer"],
    ["^(7 + 1) / 2 = 5", "wrong_answer"],
    ["^7 + 1 + 2 = (7 + 1) / 2", "wrong_answer"],
    ["^7 - 2 - 1 = 7 * 2 * 1 = 4", "wrong_answer"],
    ["^8 / 2", "wrong_numbers"],
    ["(7 + 1) / 2 * ^1", "wrong_numbers"],
    ["(7 + 1) / ^2.0000000000000000001", "wrong_numbers"],
    [`^${"7".repeat(400)}`, "wrong_numbers"],
    ["7 / ^(1 - 1)", "division_by_zero"],
    ["(7 + 1) / 2 ^or 7 - 2 - 1", "several_answers"],
    [r`(7 + 1) / 2 \text{ ^or } 7 - 2 - 1`, "several_answers"],
    ["7 + 1 = 8^, 8 / 2 = 4", "several_answers"],
    ["7 /^/ 2 + 1", "bad_format"],
    ["(7 + 1^] / 2", "bad_format"],
    ["(7 + 1 / 2^", "bad_format"],
    ["(7 + 1) / 2^)", "bad_format"],
    ["7 ^1 2", "bad_format"],
    ["(7 + 1) / 2^!", "bad_format"],
    ["^constructor", "bad_format"],
    [r`7^\frac{1}{2}`, "bad_format"],
    [`${"(".repeat(32)}^${"(".repeat(900)}`, "too_deep"],
    [`${"-".repeat(32)}^${"-".repeat(900)}7`, "too_deep"],
  ])("%j is %s", (marked, reason) => {
    const at = "<answer>".length + marked.indexOf("^");
    expect(verdictOf([1, 2, 7], 4, marked.replace("^", ""))).toEqual({ score: 0, acc: 0, reason, at });
  });

  test("a near miss past 2^53 is a miss", () => {
    const big = 2 ** 40;
    const answer = `(${big} * ${big} + 1) / ${big}`;
    expect(verdictOf([1, big, big, big], big, answer).reason).toBe("wrong_answer");
  });

  test.each([
    ["So the answer is (7 + 1) / 2 = 4.", 1],
    ["7 + 1 = 8, and half of that is 4, so:\n\n**(7 + 1) ÷ 2**", 1],
    [r`It is $\frac{7 + 1}{2}$.`, 1],
    ["It is 7 + 1 + 2 or (7 + 1) / 2", 0],
    [r`It is $\left( 7 + 1 \right) \div 2$.`, 1],
    ["It is 4.", 0],
  ])("lenient mode gives %j %i", (completion, acc) => {
    const truth = '{"numbers":[1,2,7],"target":4}';
    expect(task.score(truth, completion, { lenient: true }).acc).toBe(acc);
    expect(task.score(truth, completion, {}).reason).toBe("no_answer");
  });
});

/** Every ordered pair under every operator, with nothing pruned. */
function bruteForce(values: Rational[], target: Rational, wholeOnly: boolean): boolean {
  if (values.length === 1) return values[0].equals(target);
  return values.some((a, i) =>
    values.some((b, j) => {
      const rest = values.filter((_, k) => k !== i && k !== j);
      return (i === j ? [] : [a.plus(b), a.minus(b), a.times(b), a.over(b)])
        .filter((result) => result && (!wholeOnly || (result.isInteger && result.numerator >= 0n)))
        .some((result) => bruteForce([...rest, result], target, wholeOnly));
    }),
  );
}

describe("solving", () => {
  test("both views agree with brute force", () => {
    const numbers = fc.array(fc.nat(13), { minLength: 2, maxLength: 4 });
    const property = fc.property(numbers, fc.nat(40), (numbers, target) => {
      const problem = countdownProblem({ numbers, target });
      for (const view of [task, countdownTrace]) {
        const values = numbers.map((number) => Rational.of(number));
        const solution = view.solve(problem, stream(target), view.levels.easy);
        expect("text" in solution).toBe(bruteForce(values, Rational.of(target), view === countdownTrace));
        if (solution.text) expect(view.score(view.groundTruth(problem), solution.text, {}).acc).toBe(1);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("of the 1,820 hands of four cards, 1,362 make 24, and 16 of those need fractions", () => {
    const counts = { whole: 0, needs_fractions: 0, unsolvable: 0 };
    const deal = (numbers: number[]): void => {
      if (numbers.length < 4) {
        for (let card = numbers.at(-1) ?? 1; card <= 13; card++) deal([...numbers, card]);
      } else {
        const solution = countdownTrace.solve({ numbers, target: 24 }, stream(0), countdownTrace.levels.hard);
        counts[solution.unsolved ?? "whole"]++;
      }
    };
    deal([]);
    expect(counts).toEqual({ whole: 1346, needs_fractions: 16, unsolvable: 458 });
  });

  test("the working shows fractions, and gives the steps", () => {
    const problem = { numbers: [3, 3, 8, 8], target: 24 };
    const { text } = task.solve(problem, stream(0), easy);
    expect(text).toBe("8 / 3 = (8/3)\n3 - (8/3) = (1/3)\n8 / (1/3) = 24\n<answer>8 / (3 - (8 / 3))</answer>");
    expect(task.steps(problem, text)).toEqual(["step:divide", "step:subtract", "step:divide"]);
  });

  test.each([
    [[3, 6, 25, 50, 75, 100], 952],
    [[2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37], 987],
  ])("%j make %i", (numbers, target) => {
    const { text } = task.solve({ numbers, target }, stream(0), easy);
    expect(task.score(task.groundTruth({ numbers, target }), text, {}).acc).toBe(1);
  });

  test.each([
    [[3, 6, 25, 50, 75, 100], "unsolvable"],
    [[2, 3, 5, 7, 11, 13, 17, 19, 23], "too_large"],
  ])("a huge target from %j is %s", (numbers, unsolved) => {
    expect(task.solve({ numbers, target: 10 ** 12 }, stream(0), easy)).toEqual({ unsolved });
  });
});

test("every wording reads back, and its echo earns nothing", () => {
  const problem = { numbers: [6, 13, 19], target: 12 };
  const prompts = new Set(Array.from({ length: 200 }, (_, index) => task.prompt(problem, stream(index))));
  expect(prompts.size).toBe(15);
  for (const prompt of prompts) {
    expect(task.parse(prompt)).toEqual(problem);
    expect(task.score(task.groundTruth(problem), prompt, { lenient: true }).acc).toBe(0);
  }
});

test.each(["Make 12 or 13 from [6, 13, 19].", "Make 1.5 from [6, 4].", "Make -2 from [6, 4].", "Make 12."])(
  "the prompt %j is refused",
  (prompt) => expect(() => task.parse(prompt)).toThrow(/^Expected/),
);

test("the baselines make the same choices in both views", () => {
  for (const name of ["nearest_value", "add_or_subtract"]) {
    const [answers, traces] = [task, countdownTrace].map((view) =>
      Array.from({ length: 300 }, (_, index) => {
        const problem = view.generate(stream(index), view.levels.easy);
        return view.score(view.groundTruth(problem), view.baselines[name].write(problem, stream(0)), {}).acc;
      }),
    );
    expect(answers).toEqual(traces);
    expect(new Set(answers)).toEqual(new Set([0, 1]));
  }
});

test("the short path gives the parser's verdict", () => {
  const random = stream(7);
  const numeral = () => `${random.chance(0.05) ? 10 ** random.int(7, 17) + 1 : random.int(0, 6)}`;
  const expression = (depth) => {
    if (depth === 0 || random.chance(0.3)) return numeral();
    const text = expression(depth - 1) + random.pick([..."+-*/", " - ", " / "]) + expression(depth - 1);
    return random.chance(0.5) ? `(${text})` : text;
  };
  const texts = Array.from({ length: 4000 }, () => {
    const text = expression(3);
    const at = random.int(0, text.length);
    return random.chance(0.7)
      ? text
      : text.slice(0, at) + random.pick([..."()-*. =x", ""]) + text.slice(at + 1);
  });
  const nested = [31, 32, 33].map((depth) => `${"(".repeat(depth)}1+2${")".repeat(depth)}`);
  const reasons = new Set();
  for (const text of [...texts, ...nested]) {
    const numbers = (text.match(/\d+/g) ?? []).map(Number).slice(random.chance(0.1) ? 1 : 0);
    const problem = { numbers: random.chance(0.1) ? [...numbers, 9] : numbers, target: random.int(0, 6) };
    const answer = { text, start: 3, end: 99 };
    const verdict = judgeExpression(problem, answer);
    expect(verdict, text).toEqual(judgeEquation(problem, answer));
    reasons.add(verdict.reason);
  }
  expect([...reasons]).toEqual(
    expect.arrayContaining(["correct", "wrong_answer", "wrong_numbers", "too_deep"]),
  );
});
