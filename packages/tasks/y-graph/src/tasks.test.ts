import { randomStream } from "@crosstrain/core";
import { expect, test } from "vitest";
import { auxiliaryTask, targetTask } from "./tasks.ts";

const drawn = (task, settings) =>
  Array.from({ length: 2000 }, (_, index) => task.generate(randomStream(0, "walks")(index), settings)).filter(
    Boolean,
  );

test("B's solution follows its arm and then the trunk", () => {
  const walk = targetTask.parse("Carry 68165 from b3 to t3, and put the result in \\boxed{}.");
  expect(targetTask.solve(walk).text).toBe(
    "b3 56186\nb2 91531\nb1 53191\nt1 19153\nt2 76729\nt3 67279\n\\boxed{67279}",
  );
  expect(targetTask.steps(walk, "b3 56186\nb2 91531")).toEqual(["b3", "b2"]);
  expect(() => auxiliaryTask.parse(targetTask.prompt(walk))).toThrow(/not of y-graph\/a/);
});

test("A reaches the junction in as many ways as it has arms and lengths, and never by B's arm", () => {
  const starts = (settings) => new Set(drawn(auxiliaryTask, settings).map(({ arm, leadIn }) => arm + leadIn));
  expect([...starts(auxiliaryTask.levels.easy)]).toEqual(["a3"]);
  const varied = [...starts(auxiliaryTask.levels.hard)];
  expect([varied.length, varied.filter((start) => start[0] === "b")]).toEqual([120, []]);
});

test("no walk is solved by stopping early", () => {
  for (const walk of drawn(auxiliaryTask, { ...auxiliaryTask.levels.hard, digits: 3 })) {
    const answer = JSON.parse(auxiliaryTask.groundTruth(walk)).carried;
    expect(`${walk.digits.join("")} ${auxiliaryTask.solve(walk).text}`.split(answer)).toHaveLength(3);
  }
});
