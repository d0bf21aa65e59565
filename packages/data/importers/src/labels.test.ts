import { expect, test } from "vitest";
import { lines, run } from "./import.test-support.ts";

const PROBLEMS = {
  // Solved by v1=F v2=F v3=T, and not by all false.
  "sat/answer": {
    clauses: [
      [1, 2, 3],
      [-1, 2, 3],
      [1, -2, 3],
      [-1, -2, -3],
    ],
  },
  "countdown/answer": { nums: [6, 13, 19], target: 12 },
  "omega/gcd": { question: "Compute gcd(12, 18)." },
  "asynchow/nl": { step: 1, duration: "8 min", after: [] },
};

const CASES = {
  "sat/answer": {
    right: [
      "001",
      "0010",
      "FFT",
      [false, false, true],
      "[0 0 1]",
      [-1, -2, 3],
      { 1: false, 2: false, 3: true },
      "s SATISFIABLE\nv -1 -2 3 0",
      "SAT",
      1,
    ],
    wrong: ["000", [false, false, false], "v1=F v2=F v3=F", "UNSAT"],
    unread: ["10", "x0=F x1=F x2=T", "see the appendix", 7],
  },
  "countdown/answer": {
    right: ["19 - 13 + 6", 12, "solvable"],
    wrong: ["19 + 13 + 6", "<answer>6 + 6</answer>"],
    unread: [3, ["19-13=6", "6+6=12"], "subtract, then add"],
  },
  "omega/gcd": {
    right: [6, "6.0", "Both divide by 6. #### 6"],
    wrong: [3, "So it is \\boxed{3}.", "Both divide by 3. #### 3"],
    unread: ["B", "see step 3 of the notes"],
  },
  "asynchow/nl": {
    right: [
      "8 minutes",
      480,
      8,
      "0 days 00:08:00",
      "datetime.timedelta(seconds=480)",
      "[Timedelta('0 days 00:08:00'), Timedelta('0 days 00:08:00')]",
    ],
    wrong: ["9 minutes", "[datetime.timedelta(seconds=60), datetime.timedelta(seconds=60)]"],
    unread: [480_000, "soon"],
  },
};

const REASONS = { right: [], wrong: ["wrong_label"], unread: ["unread_label"] };

test.each(
  Object.entries(CASES).flatMap(([task, byVerdict]) =>
    Object.entries(byVerdict).flatMap(([verdict, labels]) => labels.map((label) => [task, label, verdict])),
  ),
)("for %s, the label %j is %s", async (task, answer, verdict) => {
  const { rows, notes } = await run(task, "a.jsonl", lines({ ...PROBLEMS[task], answer }));
  expect(rows).toHaveLength(1);
  expect(notes.map((note) => /\w+_label/.exec(note)[0])).toEqual(REASONS[verdict]);
});

test("nor is a label called wrong unread where the problem has no solution", async () => {
  const text = lines(...["n/a", "v1=T", "unsat"].map((answer) => ({ clauses: [[1], [-1]], answer })));
  const { notes } = await run("sat/answer", "a.jsonl", text);
  expect(notes.flatMap((note) => /^\d \w+_label/.exec(note) ?? [])).toEqual([
    "1 unread_label",
    "2 wrong_label",
  ]);
});
