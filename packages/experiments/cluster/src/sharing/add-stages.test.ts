import { setImmediate } from "node:timers/promises";
import { FailureError, InputError } from "@crosstrain/core";
import { afterEach, expect, test, vi } from "vitest";
import { addStages } from "./add-stages.ts";

afterEach(() => vi.restoreAllMocks());

/** A card that gives each stage 10 steps a second, and all of them `limit` together, on a clock of its own. */
async function onCard({
  limit = Infinity,
  room = Infinity,
  error = new FailureError("Out of memory."),
  ...trial
}) {
  const stages = new Set<(steps: number) => void>();
  const paces = [];
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const ticking = setInterval(() => {
    now += 1000;
    for (const advance of stages) advance(Math.min(10, limit / stages.size));
  }, 2);
  const jobs = await addStages({
    most: 16,
    seconds: 0,
    onlyWhileFaster: true,
    async start(seed, onStep, signal) {
      await setImmediate();
      if (seed >= room) throw error;
      let step = 0;
      const advance = (steps) => onStep((step += steps));
      stages.add(advance);
      if (!signal.aborted) await new Promise((stop) => signal.addEventListener("abort", stop));
      stages.delete(advance);
      throw signal.reason;
    },
    onPace: async ({ stepsPerSecond }) => void paces.push(stepsPerSecond),
    onFailure: (count) => paces.push(`${count} failed`),
    ...trial,
  }).finally(() => clearInterval(ticking));
  expect(stages.size).toBe(0);
  return { jobs, paces };
}

test.each([
  [{ limit: 42 }, { jobs: 4, paces: [10, 20, 40, 42] }],
  [{ room: 3 }, { jobs: 2, paces: [10, 20, "4 failed"] }],
  [{ most: 3 }, { jobs: 2, paces: [10, 20] }],
  [
    { limit: 10, most: 4, onlyWhileFaster: false },
    { jobs: 4, paces: [10, 10, 10] },
  ],
])("on a card with %j", async (card, expected) => {
  expect(await onCard(card)).toEqual(expected);
});

test("a stage that fails alone, or for bad input, is no answer", async () => {
  await expect(onCard({ room: 0 })).rejects.toThrow("Out of memory.");
  await expect(onCard({ room: 1, error: new InputError("No GPU.") })).rejects.toThrow("No GPU.");
});
