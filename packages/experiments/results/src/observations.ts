/** What runs measured, whoever ran them. */
import { InputError, quote } from "@crosstrain/core";

export interface Observation {
  condition: string;
  seed: number;
  evaluation: string;
  /** Repeats of one problem in a run are averaged, and so are a run's values that name none. */
  problem?: string;
  /** The name of an outcome, such as `pass@8`. Absent for the evaluation's own metric. */
  metric?: string;
  value: number;
}

/** One condition's values of one metric on one evaluation, as columns. `places` number the problems. */
interface Series {
  seeds: number[];
  places: number[];
  values: number[];
  /** By seed, in order: where its rows begin. They end where the seed changes. */
  starts: Map<number, number>;
}

export interface Measure {
  evaluation: string;
  metric?: string;
  /** Counts only these problems. */
  only?: string[];
}

/** Some runs of one condition, on the problems that all the runs in question have. */
export interface RunSummary {
  /** One for each seed that was asked for. */
  means: number[];
  /** Over the runs, for each problem. Empty where runs share fewer than two problems. */
  problemMeans: number[];
  /** Of one run on one problem, on average. */
  meanSquare: number;
}

function entryOf<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}

const emptySeries = (): Series => ({ seeds: [], places: [], values: [], starts: new Map() });

/** By seed and then by problem, with repeats averaged. */
function inOrder({ seeds, places, values }: Series): Series {
  const sorted = emptySeries();
  let repeats = 0;
  for (const row of [...seeds.keys()].sort((a, b) => seeds[a]! - seeds[b]! || places[a]! - places[b]!)) {
    const last = sorted.values.length - 1;
    if (sorted.seeds[last] === seeds[row] && sorted.places[last] === places[row]) {
      sorted.values[last]! += (values[row]! - sorted.values[last]!) / ++repeats;
      continue;
    }
    if (sorted.seeds[last] !== seeds[row]) sorted.starts.set(seeds[row]!, last + 1);
    sorted.seeds.push(seeds[row]!);
    sorted.places.push(places[row]!);
    sorted.values.push(values[row]!);
    repeats = 1;
  }
  return sorted;
}

export class ObservationTable {
  /** By evaluation, the place of each problem. */
  readonly #places = new Map<string, Map<string | undefined, number>>();
  /** By evaluation, metric and condition. */
  readonly #series = new Map<string, Map<string | undefined, Map<string, Series>>>();

  constructor(observations: Iterable<Observation>) {
    for (const { condition, seed, evaluation, problem, metric, value } of observations) {
      if (!Number.isFinite(value) || !Number.isSafeInteger(seed) || seed < 0) {
        throw new InputError(
          `${quote(condition)} has the value ${value} on ${quote(evaluation)} in seed ${seed}. A value is a finite number, and a seed a whole one from 0.`,
        );
      }
      const places = entryOf(this.#places, evaluation, () => new Map());
      const byMetric = entryOf(this.#series, evaluation, () => new Map());
      const byCondition: Map<string, Series> = entryOf(byMetric, metric, () => new Map());
      const series = entryOf(byCondition, condition, emptySeries);
      series.seeds.push(seed);
      series.places.push(entryOf(places, problem, () => places.size));
      series.values.push(value);
    }
    for (const byMetric of this.#series.values()) {
      for (const byCondition of byMetric.values())
        for (const [condition, series] of byCondition) byCondition.set(condition, inOrder(series));
    }
  }

  #seriesOf(condition: string, { evaluation, metric }: Measure): Series {
    return this.#series.get(evaluation)?.get(metric)?.get(condition) ?? emptySeries();
  }

  has(condition: string, seed: number, measures: Measure[]): boolean {
    return measures.every((measure) => this.#seriesOf(condition, measure).starts.has(seed));
  }

  /** Those that have every one of the measures, lowest first. */
  seedsOf(condition: string, [first, ...others]: Measure[]): number[] {
    const seeds = [...this.#seriesOf(condition, first!).starts.keys()];
    return others.length === 0 ? seeds : seeds.filter((seed) => this.has(condition, seed, others));
  }

  /** The named problems that any run has. */
  problemsOf(evaluation: string): string[] {
    return [...(this.#places.get(evaluation)?.keys() ?? [])].filter((problem) => problem !== undefined);
  }

  /** One summary for each side, and the problems that only some of the runs have, which count only if none is shared. */
  summarise(
    sides: { condition: string; seeds: number[] }[],
    measure: Measure,
  ): { summaries: RunSummary[]; unpaired: string[] } {
    const problems = [...this.#places.get(measure.evaluation)!.keys()];
    const eachValue = (
      { condition, seeds }: (typeof sides)[number],
      visit: (place: number, value: number, run: number) => void,
    ): void => {
      const series = this.#seriesOf(condition, measure);
      for (const [run, seed] of seeds.entries()) {
        for (let row = series.starts.get(seed)!; series.seeds[row] === seed; row++)
          visit(series.places[row]!, series.values[row]!, run);
      }
    };
    const holders = new Uint32Array(problems.length);
    for (const side of sides) eachValue(side, (place) => holders[place]!++);
    const runs = sides.reduce((sum, { seeds }) => sum + seeds.length, 0);
    const only = measure.only && new Set<string | undefined>(measure.only);
    const isShared = problems.map(
      (problem, place) => holders[place] === runs && only?.has(problem) !== false,
    );
    const shared = [...problems.keys()].filter((place) => isShared[place]);

    const summaries = sides.map((side): RunSummary => {
      const { length } = side.seeds;
      const [sums, counts] = [new Float64Array(length), new Uint32Array(length)];
      const byProblem = new Float64Array(problems.length);
      let squares = 0;
      eachValue(side, (place, value, run) => {
        if (shared.length > 0 && !isShared[place]) return;
        sums[run]! += value;
        counts[run]!++;
        byProblem[place]! += value / length;
        squares += value * value;
      });
      return {
        means: side.seeds.map((_, run) => sums[run]! / counts[run]!),
        problemMeans: shared.length < 2 ? [] : shared.map((place) => byProblem[place]!),
        meanSquare: squares / length / shared.length,
      };
    });
    const isUnpaired = (_: unknown, place: number): boolean => holders[place]! > 0 && holders[place]! < runs;
    return { summaries, unpaired: problems.filter(isUnpaired).map((problem) => problem ?? "(no id)") };
  }
}
