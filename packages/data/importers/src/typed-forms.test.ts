import { expect, test } from "vitest";
import { beginning, lines, run } from "./import.test-support.ts";

test("a label whose point may mark thousands is not called wrong", async () => {
  const question = "Compute gcd(2400, 3600).";
  const { notes } = await run(
    "omega/gcd",
    "a.csv",
    `question;answer\n${question};1.200\n${question};1.300\n`,
  );
  expect(notes).toEqual(beginning("2 unread_label", "3 wrong_label"));
});

test("a split that is none of ours draws a warning", async () => {
  const { notes } = await run(
    "countdown/answer",
    "a.jsonl",
    lines({ nums: [1, 2], target: 3, split: "holdout" }),
  );
  expect(notes).toEqual(beginning('1 unread_split: The split "holdout"'));
});

test("a question with no-break spaces is read", async () => {
  const question =
    "To fill a jar, here are the steps and the times needed for each step.\nStep 1. Warm the jam. (8 min)\n" +
    "Step 2. Rinse the jar. (3 min)\nStep 1 must precede step 2.";
  const { truths } = await run(
    "asynchow/nl",
    "a.jsonl",
    lines({ question: question.replaceAll(" ", "\u00a0") }),
  );
  expect(truths).toEqual(['{"seconds":[660,660]}']);
});

test("a chat's role may be in capitals, and a chat with no user says so", async () => {
  const chat = (role) => ({ messages: [{ role, content: "Compute gcd(12, 18)." }] });
  expect(await run("omega/gcd", "a.jsonl", lines(chat("USER"), chat("system")))).toMatchObject({
    truths: ["6"],
    notes: beginning('2 unreadable: The question has no message whose role is "user"'),
  });
});

test("literals may be text", async () => {
  const { truths } = await run("sat/answer", "a.jsonl", lines({ clauses: [["1", "-2", "3", "0"]] }));
  expect(truths).toEqual(['{"clauses":[[1,-2,3]]}']);
});
