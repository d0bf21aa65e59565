/** Outcomes that are read off a learning curve. */
import { meanOf } from "./moments.ts";
import type { StudyCurve } from "./study-results.ts";

/** Points in the order of their steps, joined by straight lines, over a run of `steps` steps. */
export interface LearningCurve {
  points: { step: number; value: number }[];
  steps: number;
}

/** Lays a run's stages end to end. Where a stage has several curves, such as one a level, they weigh the same. */
export function joinCurves(stages: { steps: number; curves: StudyCurve[] }[]): LearningCurve {
  const joined: LearningCurve = { points: [], steps: 0 };
  for (const { steps, curves } of stages) {
    const recorded = curves.flatMap((curve) =>
      curve.steps.map((step, index) => ({ step, value: curve.values[index]! })),
    );
    for (const step of [...new Set(recorded.map((point) => point.step))].sort((a, b) => a - b)) {
      const values = recorded.filter((point) => point.step === step).map(({ value }) => value);
      joined.points.push({ step: joined.steps + step, value: meanOf(values) });
    }
    joined.steps += steps;
  }
  return joined;
}

/** As a share of the run's length, which makes it the curve's mean height. It lies flat beyond its ends. */
export function areaUnder({ points, steps }: LearningCurve): number {
  const whole = [{ ...points[0]!, step: 0 }, ...points, { ...points.at(-1)!, step: steps }];
  const strips = whole.slice(1).map(({ step, value }, index) => {
    const before = whole[index]!;
    return ((step - before.step) * (value + before.value)) / 2;
  });
  return steps === 0 ? points[0]!.value : strips.reduce((sum, strip) => sum + strip, 0) / steps;
}

/** The step at which the curve first reaches the threshold, if it does. A loss reaches it from above. */
export function stepsTo({ points }: LearningCurve, threshold: number, isLoss = false): number | undefined {
  const index = points.findIndex(({ value }) => (isLoss ? value <= threshold : value >= threshold));
  const [before, at] = [points[index - 1], points[index]];
  if (!before || !at) return at?.step;
  return before.step + ((at.step - before.step) * (threshold - before.value)) / (at.value - before.value);
}
