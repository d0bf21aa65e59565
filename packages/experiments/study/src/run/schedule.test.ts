import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { FailureError, InputError } from "@crosstrain/core";
import { expect, test } from "vitest";
import { runSchedule } from "./schedule.ts";

// A job waits for the one whose name is its own without the last letter.
const JOBS = ["a", "ax", "axy", "ay", "b", "bx"];
const schedule = (slots, run, signal?) =>
  runSchedule({ jobs: JOBS, slots, waitsFor: (job) => job.slice(0, -1) || undefined, run, signal });

test.each([1, 2, 9])(
  "with %i slots, each job starts after its parent and has a slot to itself",
  async (slots) => {
    const finished = [];
    const busy = new Set();
    let mostBusy = 0;
    await schedule(slots, async (job, slot) => {
      expect(job.length === 1 || finished.includes(job.slice(0, -1))).toBe(true);
      expect(slot < slots && !busy.has(slot)).toBe(true);
      mostBusy = Math.max(mostBusy, busy.add(slot).size);
      await setImmediate();
      busy.delete(slot);
      finished.push(job);
    });
    expect(finished.toSorted()).toEqual(JOBS);
    expect(mostBusy).toBe(Math.min(slots, 3));
  },
);

test("a failure costs only the jobs that wait for it", async () => {
  const started = [];
  const failures = await schedule(1, async (job) => {
    started.push(job);
    if (job === "ax") throw new FailureError("NaN");
  });
  expect(started).toEqual(["a", "ax", "ay", "b", "bx"]);
  expect(failures.map(({ message }) => message)).toEqual(["NaN"]);
});

test("bad input stops the running jobs, waits for them and starts no more", async () => {
  const events = [];
  const running = schedule(2, async (job, _, signal) => {
    if (job === "b") throw new InputError("No GPU");
    await once(signal, "abort");
    await setImmediate();
    events.push(`${job} stopped`);
    throw new FailureError("Stopped");
  });
  await expect(running).rejects.toThrow("No GPU");
  expect(events).toEqual(["a stopped"]);
});

test("the caller's signal ends the run with its reason", async () => {
  const stopper = new AbortController();
  const started = [];
  const run = async (job) => {
    started.push(job);
    stopper.abort(new Error("Enough"));
  };
  await expect(schedule(1, run, stopper.signal)).rejects.toThrow("Enough");
  expect(started).toEqual(["a"]);
});
