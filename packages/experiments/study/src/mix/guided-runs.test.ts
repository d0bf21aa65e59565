import { expect, test } from "vitest";
import { guidedRuns } from "./guided-runs.ts";

const runsOf = (pairs) => pairs.map(([dev, loss]) => ({ mix: {}, metrics: { dev, "dev (loss)": loss } }));

test("a run whose accuracy was lucky falls behind one with a clearly lower loss", () => {
  const runs = runsOf([
    [0.02, 3],
    [0.4, 0.9],
    [0.67, 0.47],
    [0.66, 0.32],
  ]);
  const [, , lucky, sound] = guidedRuns(runs, ["dev"]).map(({ metrics }) => metrics.dev);
  expect(sound).toBeGreaterThan(lucky + 0.03);
});

test("a loss that is unmeasured, constant or contrary changes nothing", () => {
  for (const losses of [[], [1, 1], [1, 2]]) {
    const runs = runsOf([0.2, 0.6].map((dev, place) => [dev, losses[place]]));
    expect(guidedRuns(runs, ["dev"])).toBe(runs);
  }
});
