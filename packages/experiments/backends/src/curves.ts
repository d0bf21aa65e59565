import { existsSync } from "node:fs";
import { readJsonLines } from "@crosstrain/files";
import { meanOf, type StudyCurve } from "@crosstrain/results";
import { z } from "zod";

/** Enough to see a curve's shape, and few enough that results can be committed. */
const MAX_POINTS = 40;

const metricsLine = z.object({ step: z.number(), metrics: z.record(z.string(), z.number().nullable()) });

function thin(metric: string, byStep: Map<number, number>): StudyCurve {
  const points = [...byStep].sort(([a], [b]) => a - b);
  const width = Math.ceil(points.length / MAX_POINTS);
  const curve: StudyCurve = { metric, steps: [], values: [] };
  for (let first = 0; first < points.length; first += width) {
    const neighbours = points.slice(first, first + width);
    curve.steps.push(neighbours.at(-1)![0]);
    curve.values.push(Number(meanOf(neighbours.map(([, value]) => value)).toPrecision(4)));
  }
  return curve;
}

/** A point is the mean of the steps since the point before it. A step that a resumed run repeated counts once. */
export async function readCurves(metricsFile: string): Promise<StudyCurve[]> {
  if (!existsSync(metricsFile)) return [];
  const byMetric = new Map<string, Map<number, number>>();
  for await (const entry of readJsonLines(metricsFile)) {
    const { data } = metricsLine.safeParse("value" in entry ? entry.value : undefined);
    if (!data) continue;
    for (const [metric, value] of Object.entries(data.metrics)) {
      if (value !== null) byMetric.set(metric, (byMetric.get(metric) ?? new Map()).set(data.step, value));
    }
  }
  return [...byMetric].map(([metric, byStep]) => thin(metric, byStep));
}

export function signalWarnings(curves: StudyCurve[]): string[] {
  const signal = curves.find(({ metric }) => metric === "train/signal");
  return signal?.values.every((share) => share === 0)
    ? ["No prompt had rollouts with different rewards, so this stage had no signal to learn from."]
    : [];
}
