import { expect, test } from "vitest";
import { ProgressTracker } from "./progress.ts";

const job = (id, kindName, seed = 0) => ({ stage: { id, kindName, label: id }, seed });

test("the time left comes from the same stage, or else its kind, and says what it leaves out", () => {
  const jobs = [job("a", "pretrain"), job("b", "pretrain"), job("a", "pretrain", 1), job("c", "reinforce")];
  const tracker = new ProgressTracker(jobs, 1);
  tracker.update(jobs[0], { step: 25, steps: 100, secondsLeft: 75 });
  expect(tracker.snapshot()).toMatchObject({ done: 0, total: 4, secondsLeft: 275, untimed: 1 });

  tracker.end(jobs[0], { finished: true });
  tracker.learn(jobs[0].stage, 90);
  tracker.learn(jobs[1].stage, 30);
  tracker.learn(job("d", "reinforce").stage, 5);
  expect(tracker.snapshot()).toEqual({ done: 1, total: 4, running: [], secondsLeft: 125, untimed: 0 });
});
