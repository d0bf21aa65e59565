import { readFileSync } from "node:fs";
import { sharedPath } from "@crosstrain/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asynchowLanguage as task } from "./index.ts";

const score = (seconds, completion, options = {}) =>
  task.score(JSON.stringify({ seconds: [seconds, seconds].flat().slice(0, 2) }), completion, options);
const reasonFor = (seconds, answer) => score(seconds, `<answer>${answer}</answer>`).reason;

test.each([
  "90 min",
  "90min",
  "90 Minutes.",
  "90 mins",
  "90-minute",
  "90 minute(s)",
  "5,400 s",
  "5.4e3 seconds",
  "1.5 h",
  "1.50 hours",
  "3/2 hours",
  "1 1/2 hours",
  "1½ hrs",
  "1h30m",
  "1 hr. 30 min.",
  "1 hour, 30 minutes",
  "1 hour, and 30 minutes",
  "1 hour + 30 minutes",
  "0 days 1 hour 30 minutes 0 seconds",
  "ninety minutes",
  "an hour and a half",
  "one and a half hours",
  "one hour and thirty minutes",
  "1:30:00",
  "01:30:00",
  "1:30 hours",
  "90:00 minutes",
  "PT1H30M",
  "**90** minutes",
  "**90 minutes**",
  "90\u00a0minutes",
  "90\nminutes",
  "$90$ minutes",
  "90 \\text{ minutes}",
  "\\frac{3}{2}\\,\\text{hours}",
  "\\boxed{90} minutes",
  "90 minutes (1.5 hours)",
  "90 minutes or 1 hour 30 minutes",
  "90 minutes = 5400 seconds",
  "90 min, i.e. 1.5 h",
  "90 minutes (about 1.49 hours)",
  "90 minutes in total",
  "The shortest possible time is 90 minutes.",
  "Total time: 90 minutes",
  "a total of 90 minutes",
  "approximately 90 minutes",
  "The shortest possible time to bake a cake is 90 minutes",
  "90 minutes to complete the task",
  "30 min + 60 min = 90 min",
  "90 minutes (30 min + 1 h)",
  "30 minutes and 1 hour",
  "90 minutes (0.06 days)",
  "0.06 days (90 minutes)",
])("%j is an hour and a half", (answer) => {
  expect(reasonFor(5400, answer)).toBe("correct");
  expect(reasonFor(5401, answer)).toBe("wrong_answer");
});

test.each([
  [1800, "half an hour"],
  [900, "a quarter of an hour"],
  [2700, "three quarters of an hour"],
  [88_200, "a day and a half hour"],
  [177_600, "2 days, 1:20:00"],
  [694_800, "1 week, 1 day and 1 hour"],
  [0, "0 minutes"],
  [[31_536_000, 31_622_400], "1 year (12 months)"],
  [[2_419_200, 2_678_400], "a month"],
])("%j seconds may be written %j", (seconds, answer) => {
  expect(reasonFor(seconds, answer)).toBe("correct");
});

test.each([
  ["90", "no_unit"],
  ["1:30", "no_unit"],
  ["-90 min", "bad_format"],
  ["90 miles", "bad_format"],
  ["90 ms", "bad_format"],
  ["not 90 minutes", "bad_format"],
  ["less than 90 minutes", "bad_format"],
  ["90 minutes or more", "bad_format"],
  ["90 minutes each", "bad_format"],
  ["2**90 minutes", "bad_format"],
  ["80-90 min", "several_answers"],
  ["90 min - 100 min", "several_answers"],
  ["90 min to 2 hours", "several_answers"],
  ["between 80 and 90 min", "several_answers"],
  ["90 min or 91 min", "several_answers"],
  ["90 min (about 2 hours)", "several_answers"],
  ["45 min, 45 min, 90 min", "several_answers"],
  ["30 min + 60 min", "bad_format"],
  ["30 min + 50 min = 90 min", "several_answers"],
  ["90 minutes (1.6 hours)", "several_answers"],
  ["1.5 hours (89 min) (90 min)", "several_answers"],
  ["The shortest time is not 90 minutes", "bad_format"],
  ["90 minutes to two hours", "bad_format"],
  ["1.5 hours (91 min)", "wrong_answer"],
  ["45 min 45 min", "wrong_answer"],
  ["1.4999999999999999999 hours", "wrong_answer"],
])("%j is refused as %s", (answer, reason) => {
  expect(reasonFor(5400, answer)).toBe(reason);
});

test("the official format example is no answer, even to a one-minute plan", () => {
  const echo = "Then, encode your final answer in <answer></answer> (e.g. <answer>1 min</answer>)";
  for (const lenient of [false, true]) expect(score(60, echo, { lenient }).reason).toBe("no_answer");
  expect(score(60, `${echo}\n<answer>1 min</answer>`).acc).toBe(1);
  expect(score(120, `<answer>2 min</answer> ${echo}`)).toMatchObject({ acc: 1, at: 22 });
});

test.each([
  ["Step 1 takes 5 minutes, so it all takes 1 hour and 30 minutes.", 1],
  ["So it takes an hour and a half.", 1],
  ["That makes **90 minutes** in all.", 1],
  ["It takes ninety minutes.", 1],
  ["It takes one and a half hours.", 1],
  ["It takes $90 \\text{ minutes}$.", 1],
  ["It takes one hundred and ninety minutes.", 0],
  ["It takes 80-90 minutes.", 0],
  ["It takes 80 minutes or 90 minutes.", 0],
  ["It takes 3 hours 90 minutes.", 0],
  ["It takes -90 minutes.", 0],
  ["It takes 0.90 minutes.", 0],
])("lenient mode gives %j %i", (completion, acc) => {
  expect(score(5400, completion, { lenient: true }).acc).toBe(acc);
  expect(score(5400, completion).acc).toBe(0);
});

test("any text gets a verdict", () => {
  const word = fc.constantFrom(
    ..."1 0 9999999999 . , : / - ( ) e h min P T a half and or \\frac{ } ½ ** 1/0".split(" "),
    " ",
  );
  const text = fc.array(word, { maxLength: 30 }).map((words) => words.join(""));
  const property = fc.property(text, fc.boolean(), (answer, lenient) => {
    const completion = lenient ? answer : `<answer>${answer}</answer>`;
    expect(score(5400, completion, { lenient }).at).toBeLessThanOrEqual(completion.length);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(['{"seconds":[2,1]}', '{"seconds":[1.5,2]}', '{"seconds":5}', "80 min"])(
  "the ground truth %s throws",
  (truth) => {
    expect(() => task.score(truth, "", {})).toThrow("Bad ground truth for asynchow/nl");
  },
);

const cases = sharedPath("cases/rewards.jsonl");

test.skipIf(!cases)("the shared cases score as expected", () => {
  const rows = readFileSync(cases, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const ours = rows.filter((row) => row.data_source.startsWith("asynchow/"));
  expect(ours.length).toBeGreaterThan(0);
  for (const row of ours)
    expect(task.score(row.ground_truth, row.completion, {}).score, row.why).toBe(row.expected);
});
