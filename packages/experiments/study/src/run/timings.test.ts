import { expect, test, vi } from "vitest";
import { expectedSeconds, Stopwatch } from "./timings.ts";

function timed(marks: [seconds: number, step: number][], end: number) {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  const stopwatch = new Stopwatch();
  for (const [seconds, step] of marks) {
    now.mockReturnValue(seconds * 1000);
    stopwatch.mark({ step, steps: 100 });
  }
  now.mockReturnValue(end * 1000);
  const timing = stopwatch.timing(7);
  now.mockRestore();
  return timing;
}

test("loading and compiling count as a stage's start, and not as its work", () => {
  expect(
    timed(
      [
        [5, 0],
        [30, 10],
        [40, 20],
      ],
      120,
    ),
  ).toEqual({ work: 7, startSeconds: 20, workSeconds: 100 });
});

test("a resumed stage is timed as if it had run whole", () => {
  expect(
    timed(
      [
        [5, 50],
        [15, 60],
      ],
      55,
    ),
  ).toEqual({ work: 7, startSeconds: 5, workSeconds: 100 });
});

test("a stage is timed by the one nearest in size, with its start left as it was", () => {
  const timings = [
    { work: 0, startSeconds: 1, workSeconds: 1 },
    { work: 1, startSeconds: 9, workSeconds: 9 },
    { work: 100, startSeconds: 5, workSeconds: 10 },
  ];
  expect([expectedSeconds(400, timings), expectedSeconds(400, [])]).toEqual([45, undefined]);
  expect(expectedSeconds(1700, timings)).toBeUndefined();
  expect([expectedSeconds(0, timings), expectedSeconds(0, timings.slice(2))]).toEqual([2, 5]);
});
