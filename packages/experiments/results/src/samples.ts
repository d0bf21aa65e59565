/** From observations to what intervals are made of: one condition's runs, or a treatment minus its control. */
import { boundedMeanInterval } from "@crosstrain/rewards";
import type { Margins, SeedSample } from "./estimates.ts";
import { ascending, meanOf, studentMargin, sumOf, varianceOf } from "./moments.ts";
import type { Measure, ObservationTable, RunSummary } from "./observations.ts";
import type { Interval } from "./outcomes.ts";

/** Seeds pair where this share of the smaller side's seeds has a partner. Otherwise pairing would waste too many. */
const PAIRED_SHARE = 0.75;

/** Of each side, where every run is set against every other. */
const MAX_UNPAIRED = 500;

export interface Contrast extends SeedSample {
  /** Each side's runs. */
  sides: { treatment: number[]; control: number[] };
}

export function seedSample(seeds: number[], values: number[]): SeedSample {
  return {
    bySeed: seeds.map((seed, run) => ({ seed, value: values[run]! })),
    sorted: ascending(values),
    seeds: seeds.length,
    mean: meanOf(values),
  };
}

function marginsOfMean(values: number[], bounds: Interval | undefined, level: number): Margins {
  if (!bounds) {
    const margin = studentMargin(varianceOf(values), values.length, level);
    return { below: margin, above: margin };
  }
  const { low, high } = boundedMeanInterval(values, { lowest: bounds.low, highest: bounds.high });
  return { below: meanOf(values) - low, above: high - meanOf(values) };
}

/** Undefined where the condition has no such run. */
export function scoreSample(
  table: ObservationTable,
  condition: string,
  measure: Measure,
  bounds: Interval | undefined,
): SeedSample | undefined {
  const seeds = table.seedsOf(condition, [measure]);
  if (seeds.length === 0) return undefined;
  const { means, problemMeans } = table.summarise([{ condition, seeds }], measure).summaries[0]!;
  return {
    ...seedSample(seeds, means),
    range: bounds,
    overProblems: problemMeans.length > 0 ? (level) => marginsOfMean(problemMeans, bounds, level) : undefined,
  };
}

/** The part of a problem's variance that is the noise of single runs, which more seeds would average away. */
function runNoise({ means, problemMeans, meanSquare }: RunSummary): number {
  if (means.length < 2) return 0;
  const withinProblems = (meanSquare - meanOf(problemMeans.map((mean) => mean * mean))) / (means.length - 1);
  return Math.max(0, withinProblems - varianceOf(means) / means.length);
}

function overPairedProblems(
  [ours, theirs]: RunSummary[],
  seen: number,
  scale: number | undefined,
): SeedSample["overProblems"] {
  if (ours!.problemMeans.length === 0) return undefined;
  const differences = ours!.problemMeans.map((mean, place) => mean - theirs!.problemMeans[place]!);
  // With one win and one loss added, two models that never disagree here are not called equal for certain.
  const padded = scale === undefined ? differences : [...differences, scale, -scale];
  const shift = meanOf(padded) - meanOf(differences);
  const variance = varianceOf(padded);
  const noise = Math.min(
    runNoise(ours!) + runNoise(theirs!),
    variance - (2 * (scale ?? 0) ** 2) / padded.length,
  );
  return (level, seeds) => {
    const margin = studentMargin(variance - Math.max(0, noise) * (1 - seen / seeds), padded.length, level);
    return { below: margin - shift, above: margin + shift };
  };
}

function thinned(values: number[]): number[] {
  if (values.length <= MAX_UNPAIRED) return values;
  const sorted = ascending(values);
  const step = values.length / MAX_UNPAIRED;
  return Array.from({ length: MAX_UNPAIRED }, (_, place) => sorted[Math.floor((place + 0.5) * step)]!);
}

/** Mann and Whitney's differences. They count for no more than the smaller side's runs. */
function unpairedSample(ours: number[], theirs: number[]): SeedSample {
  const others = thinned(theirs);
  return {
    bySeed: [],
    sorted: ascending(thinned(ours).flatMap((value) => others.map((other) => value - other))),
    seeds: Math.min(ours.length, theirs.length),
    mean: meanOf(ours) - meanOf(theirs),
  };
}

/** Of the weighted mean of the measures. Undefined where a side has no run with them all. */
export function contrastOf(
  table: ObservationTable,
  { treatment, control }: { treatment: string; control: string },
  measures: (Measure & { weight?: number })[],
  bounds: Interval | undefined,
): Contrast | undefined {
  const [ourSeeds, theirSeeds] = [table.seedsOf(treatment, measures), table.seedsOf(control, measures)];
  const fewer = Math.min(ourSeeds.length, theirSeeds.length);
  if (fewer === 0) return undefined;
  const shared = ourSeeds.filter((seed) => table.has(control, seed, measures));
  const isPaired = shared.length >= PAIRED_SHARE * fewer;
  const runs = [
    { condition: treatment, seeds: isPaired ? shared : ourSeeds },
    { condition: control, seeds: isPaired ? shared : theirSeeds },
  ];
  const total = sumOf(measures.map(({ weight = 1 }) => weight));
  const parts = measures.map((measure) => ({
    share: (measure.weight ?? 1) / total,
    summaries: table.summarise(runs, measure).summaries,
  }));
  const [ours, theirs] = runs.map(({ seeds }, side) =>
    seeds.map((_, run) =>
      parts.reduce((sum, { share, summaries }) => sum + share * summaries[side]!.means[run]!, 0),
    ),
  ) as [number[], number[]];
  const sample = isPaired
    ? seedSample(
        shared,
        ours.map((value, run) => value - theirs[run]!),
      )
    : unpairedSample(ours, theirs);

  const scale = bounds && bounds.high - bounds.low;
  const noisy = parts.flatMap(({ share, summaries }) => {
    const marginsAt = overPairedProblems(summaries, sample.seeds, scale);
    return marginsAt ? [{ share, marginsAt }] : [];
  });
  const overProblems = (level: number, seeds: number): Margins => {
    const each = noisy.map(({ share, marginsAt }) => ({ share, ...marginsAt(level, seeds) }));
    const joined = (side: keyof Margins): number =>
      Math.hypot(...each.map((part) => part.share * part[side]));
    return { below: joined("below"), above: joined("above") };
  };
  return {
    ...sample,
    sides: { treatment: ours, control: theirs },
    range: scale === undefined ? undefined : { low: -scale, high: scale },
    overProblems: noisy.length > 0 ? overProblems : undefined,
  };
}
