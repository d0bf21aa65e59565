import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAdvice } from "./advice.ts";
import { adviseFromEvidence } from "./advise-from-evidence.ts";

const reference = (steps) => ({ task: "B", role: "reference", steps: [...steps] });
const training = (task, steps) => ({ task, role: "training", steps: [...steps] });

/** One string of 0s and 1s for each problem. */
const rollouts = (task, groups) =>
  groups.flatMap((tries, id) => [...tries].map((acc) => ({ task, role: "rollout", id, acc: Number(acc) })));
const singles = (task, right, all) =>
  rollouts(
    task,
    Array.from({ length: all }, (_, i) => (i < right ? "1" : "0")),
  );
const tried = (task, steps, right, all) => [training(task, steps), ...singles(task, right, all)];

const advise = (lines, options = {}) => adviseFromEvidence({ target: "B", lines, ...options });
const verdicts = ({ candidates }) => candidates.map(({ task, verdict }) => `${task} ${verdict}`);
const pairs = ({ transitions }) => transitions.map(({ from, to }) => from + to);

test("variety counts the distinct beginnings by which a candidate first takes the gap, in any order of lines", async () => {
  const lines = [
    reference("abcd"),
    training("B", "abc"),
    // Neither copies, nor what follows the junction, nor a second visit is another way in.
    ...["xcd", "xcd", "xcdy", "xcdycd"].map((steps) => training("one", steps)),
    ...["cd", "xcd", "ycd", "xycd", "yxcd"].map((steps) => training("five", steps)),
    ...Array.from({ length: 1200 }, (_, arm) => training("many", [`arm ${arm}`, "c", "d"])),
    training("none", "ab"),
  ];
  for (const ordered of [lines, lines.toReversed()]) {
    const { candidates } = await advise(ordered);
    expect(Object.fromEntries(candidates.map(({ task, waysIn }) => [task, waysIn]))).toEqual({
      one: 1,
      five: 5,
      many: 128,
      none: undefined,
    });
  }
});

describe("verdicts", () => {
  const gap = [reference("abcde"), training("B", "ab")];

  test("follow the first criterion that fails, and rank best first", async () => {
    const advice = await advise([
      ...gap,
      ...tried("alien", "xyz", 100, 100),
      ...tried("known", "abx", 0, 100),
      training("backwards", "edcb"),
      ...tried("hard", "abcde", 368, 1000),
      ...tried("unsure", "abcde", 13, 20),
      ...tried("easy", "de", 650, 1000),
      training("untried", "cde"),
    ]);
    expect(verdicts(advice)).toEqual([
      "untried meets-criteria",
      "easy meets-criteria",
      "unsure inconclusive",
      "hard out-of-reach",
      "backwards redundant",
      "known redundant",
      "alien unrelated",
    ]);
    expect(advice.candidates[0].solvability).toEqual({ status: "unmeasured" });
    expect(parseAdvice(JSON.parse(JSON.stringify(advice)))).toEqual(advice);
  });

  test.each([
    [0, "meets-criteria"],
    [0.3, "meets-criteria"],
    [0.37, "inconclusive"],
    [1, "out-of-reach"],
  ])("at a threshold of %d, a pass@1 of 0.368 is %s", async (threshold, verdict) => {
    const advice = await advise([...gap, training("A", "cd"), ...singles("A", 368, 1000)], { threshold });
    expect(verdicts(advice)).toEqual([`A ${verdict}`]);
  });

  test("do not take many tries of a few problems for many problems", async () => {
    const groups = Array.from({ length: 10 }, (_, i) => (i < 7 ? "1" : "0").repeat(100));
    const [{ verdict, solvability }] = (await advise([...gap, training("A", "cd"), ...rollouts("A", groups)]))
      .candidates;
    expect(verdict).toBe("inconclusive");
    expect(solvability).toMatchObject({ passAt1: 0.7, problems: 10, rollouts: 1000, gradientShare: 0 });
  });

  test("warn of spellings that may be meant as one", async () => {
    const advice = await advise([reference(["é", "x"]), training("A", ["e\u0301"]), training("a ", "x")]);
    expect(advice.warnings).toEqual([
      expect.stringContaining('The tasks "A", "a " look alike'),
      expect.stringContaining('The steps "e\u0301", "é" look alike'),
    ]);
  });

  test("warn where they rest on no data", async () => {
    const advice = await advise([reference("a"), training("A", "ab"), ...singles("typo", 9, 10)]);
    expect(verdicts(advice)).toEqual(["A redundant", "typo unrelated"]);
    expect(advice.warnings).toEqual([
      expect.stringContaining("no transition to cover"),
      expect.stringContaining('no training lines for "typo"'),
    ]);
  });
});

test.each([
  [["11", "10", "00", "011", "1"], 0.5],
  [["1", "0"], null],
])("of the groups %j, the share with a gradient is %s", async (groups, share) => {
  const { candidates } = await advise([reference("ab"), ...rollouts("A", groups)]);
  expect(candidates[0].solvability.gradientShare).toBe(share);
});

describe("coverage", () => {
  test("sorts each transition by who covers it", async () => {
    const { target, candidates } = await advise([
      reference("abcdef"),
      reference("abcdef"),
      reference("cdd"),
      training("B", "ab"),
      training("A", "abx"),
      training("A", "cd"),
    ]);
    const [{ coverage, subSkills }] = candidates;
    expect(target).toMatchObject({ references: 3, steps: 6, transitions: 6, coveredTransitions: 1 });
    expect(subSkills).toEqual({ shared: ["a", "b", "c", "d"], missing: ["e", "f"] });
    expect(pairs(coverage.target)).toEqual(["ab"]);
    expect(coverage.candidateOnly).toEqual({
      share: 3 / 12,
      transitions: [{ from: "c", to: "d", count: 3 }],
    });
    expect(pairs(coverage.neither)).toEqual(["bc", "de", "ef", "dd"]);
    expect(coverage.longestUncoveredRun).toEqual({ targetAlone: 4, withCandidate: 2 });
  });

  test.each([
    ["abc", "cde", "joint-dominance"],
    ["ab", "cde", "partial-gain"],
    ["abc", "ab", "no-gain"],
    ["abcde", "cde", "target-sufficient"],
    ["", "abcde", "auxiliary-sufficient"],
  ])("by %j and %j is %s", async (own, other, regime) => {
    const { candidates } = await advise([reference("abcde"), training("B", own), training("A", other)]);
    expect(candidates[0].coverage.regime).toBe(regime);
  });

  test("holds for any labels and names, in any order of lines", async () => {
    const odd = fc.constantFrom(
      "__proto__",
      "constructor",
      "",
      "a",
      "b",
      "a,b",
      "a→b",
      "a b",
      "\0",
      "\ud800",
    );
    const solutions = fc.array(fc.array(odd, { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 4 });
    const transitionsIn = (all) =>
      new Set(all.flatMap((steps) => steps.slice(1).map((to, i) => JSON.stringify([steps[i], to]))));
    await fc.assert(
      fc.asyncProperty(solutions, solutions, solutions, async (references, own, other) => {
        const lines = [
          ...references.map(reference),
          ...own.map((steps) => training("B", steps)),
          ...other.flatMap((steps) => [training("__proto__", steps), training("toString", steps)]),
        ];
        const advice = await advise(lines);
        const filled = [...transitionsIn(references)].filter(
          (pair) => transitionsIn(other).has(pair) && !transitionsIn(own).has(pair),
        );
        const shares = references.flat().some((step) => other.flat().includes(step));
        const verdict = !shares ? "unrelated" : filled.length === 0 ? "redundant" : "meets-criteria";
        expect(verdicts(advice)).toEqual([`__proto__ ${verdict}`, `toString ${verdict}`]);
        const found = advice.candidates[0].coverage.candidateOnly.transitions.map(({ from, to }) => [
          from,
          to,
        ]);
        expect(transitionsIn(found)).toEqual(new Set(filled));
        expect(await advise(lines.toReversed())).toEqual(advice);
      }),
      { numRuns: 300 },
    );
  });

  test("of a reference with 300,000 steps", async () => {
    const { candidates } = await advise([reference("ab".repeat(150_000)), training("A", "ab")]);
    expect(candidates[0].coverage.longestUncoveredRun).toEqual({ targetAlone: 299_999, withCandidate: 1 });
  });
});

describe("bad evidence", () => {
  test("has every bad line named by number, with the cause", async () => {
    const file = join(tempFolder(), "evidence.jsonl");
    const lines = [
      JSON.stringify(reference("ab")),
      "",
      "{oops",
      '{"task": "A", "role": "train", "steps": []}',
      '{"task": "A", "role": "training", "steps": ["a", 1]}',
      '{"task": "A", "role": "rollout", "id": 1, "acc": 1.1}',
      '{"task": "A", "role": "rollout", "acc": 1}',
      "null",
    ];
    writeFileSync(file, lines.join("\r\n"));
    const { message } = await adviseFromEvidence({ target: "B", files: [file] }).catch((error) => error);
    expect(message.split("\n")).toEqual([
      "6 bad lines:",
      expect.stringContaining(`${file}, line 3: Not JSON`),
      expect.stringContaining(
        'line 4: role is "train". Use one of: reference, training, rollout, unlabelled.',
      ),
      expect.stringContaining("line 5: steps[1] is 1. Give text."),
      expect.stringContaining("line 6: acc is 1.1. Use one of: 0, 1"),
      expect.stringContaining("line 7: id must name the problem"),
      expect.stringContaining("line 8: Each row must be an object"),
    ]);
  });

  test.each([
    [[], {}, /is empty/],
    [
      [reference("ab"), training("A", "a")],
      { target: "b" },
      /no reference line for the target "b".*has some: "B"/,
    ],
    [[reference(""), training("A", "a")], {}, /No reference line of "B" has a step/],
    [[reference("ab")], {}, /has no candidate/],
    [[reference("ab"), training("A", "a")], { candidates: ["C"] }, /no candidate "C". Use one of: "A"/],
    [[], { candidates: ["B"] }, /is the target/],
    [[], { threshold: 50 }, /from 0 to 1/],
    [
      [reference("ab"), { task: "A", role: "training", steps: "ab" }],
      {},
      /lines\[1\]: steps is "ab". Give a list/,
    ],
  ])("is refused with the fix (%#)", async (lines, options, message) => {
    await expect(advise(lines, options)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });

  test("advice from a newer release is refused", () => {
    expect(() => parseAdvice({ formatVersion: 3 }, "advice.json")).toThrow(
      /advice.json: format version 3 is newer/,
    );
  });
});
