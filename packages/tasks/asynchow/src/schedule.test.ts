import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "@crosstrain/core";
import { asynchow, criticalPath, makePlan, parseStepDuration, shortestTimeRange } from "./index.ts";
import { secondsOf, UNITS } from "./units.ts";

const duration = fc.record({ amount: fc.nat(40), unit: fc.constantFrom(...UNITS) }).map((part) => [part]);

/** Any acyclic plan, redundant edges and zero durations included, under any numbering. */
const anyPlan = fc.integer({ min: 1, max: 8 }).chain((count) => {
  const names = Array.from({ length: count }, (_, i) => String(i + 1));
  return fc
    .tuple(
      fc.shuffledSubarray(names, { minLength: count }),
      fc.tuple(...names.map((_, i) => fc.tuple(duration, fc.subarray([...Array(i).keys()]), fc.string()))),
    )
    .map(([order, steps]) =>
      makePlan(
        steps.map(([duration, after, text], i) => ({
          name: order[i],
          text,
          duration,
          after: after.map((j) => order[j]),
        })),
      ),
    );
});

function everyPath({ steps }) {
  const endingAt = (step) => [[step], ...steps[step].after.flatMap(endingAt).map((path) => [...path, step])];
  return [...steps.keys()].flatMap(endingAt);
}

const timeOf = (plan, path, reading) =>
  path.reduce((sum, step) => sum + secondsOf(plan.steps[step].duration, reading), 0);
const longest = (plan, reading) => Math.max(...everyPath(plan).map((path) => timeOf(plan, path, reading)));
const check = (property) => fc.assert(fc.property(anyPlan, property), { seed: 1, numRuns: 400 });

test("the solver agrees with trying every path", () => {
  check((plan) => {
    expect(shortestTimeRange(plan)).toEqual([longest(plan, "lowest"), longest(plan, "highest")]);
  });
});

test("the critical path is a longest path, from a first step to a last one", () => {
  check((plan) => {
    const path = criticalPath(plan);
    expect(everyPath(plan)).toContainEqual(path);
    expect(timeOf(plan, path, "usual")).toBe(longest(plan, "usual"));
    expect(plan.steps[path[0]].after).toEqual([]);
    expect(plan.steps.flatMap(({ after }) => after)).not.toContain(path.at(-1));
  });
});

test.each(asynchow.tasks)("$id reads back and solves any plan", (task) => {
  let index = 0;
  check((plan) => {
    const random = randomStream(0, "wording")(index++);
    const read = task.parse(task.prompt(plan, random));
    expect(task.canonical(read)).toBe(task.canonical(plan));
    const { text } = task.solve(plan, random, task.levels.easy);
    expect(task.score(task.groundTruth(plan), text, {}).reason).toBe("correct");
  });
});

const step = (name, time, ...after) => ({ name, duration: parseStepDuration(time), after });

test("the two ends of a range may come from different paths", () => {
  const plan = makePlan([step("a", "1 month"), step("b", "29 days")]);
  expect(shortestTimeRange(plan)).toEqual([29 * 86_400, 31 * 86_400]);
});

test("a cycle is named, without the steps that only lead to it", () => {
  const steps = [step("x", "1 s", "c"), step("a", "1 s", "c"), step("b", "1 s", "a"), step("c", "1 s", "b")];
  expect(() => makePlan(steps)).toThrow("The plan has a cycle: c -> a -> b -> c.");
  expect(() => makePlan([step("a", "1 s", "a")])).toThrow("cycle: a -> a.");
});

test("plans past the limits are refused", () => {
  expect(() => makePlan([step("a", `${"9".repeat(30)} s`)])).toThrow("limit of 1000000000000 seconds");
  expect(() => makePlan(Array.from({ length: 1001 }, (_, i) => step(`s${i}`, "1 s")))).toThrow(
    "the limit is 1000",
  );
});

test("the worked solution and its steps show the same operations", () => {
  const plan = makePlan([step("1", "1 hour"), step("2", "45 min"), step("3", "20 min", "1", "2")]);
  const [task] = asynchow.tasks;
  expect(task.solve(plan).text).toMatchInlineSnapshot(`
    "Work in minutes.
    Step 1: 1 hour = 60 minutes.
    Step 1 starts at 0 and ends at 60.
    Step 2 starts at 0 and ends at 45.
    Step 3 follows 1, 2: it starts at max(60, 45) = 60 and ends at 60 + 20 = 80.
    Everything is done at 80. 80 minutes = 1 hour 20 minutes.
    <answer>1 hour 20 minutes</answer>"
  `);
  const { text } = task.solve(plan);
  expect(task.steps(plan, text.split("\n", 3).join("\n"))).toEqual(["convert_unit", "start_path"]);
  expect(task.steps(plan, text)).toEqual([
    "convert_unit",
    "start_path",
    "start_path",
    "take_maximum",
    "add_duration",
    "convert_unit",
  ]);
});
