import { byMix, coveredSteps, type TransferRegime, transferRegime } from "./coverage.ts";
import { log10GainOf } from "./run-theory.ts";
import { type YGraph, yGraph } from "./y-graph.ts";

export interface RegimeCell {
  horizonA: number;
  horizonB: number;
  regime: TransferRegime;
  /** As in `TheoryResult`. */
  log10Gain: number;
}

export interface RegimeMap {
  /** Ascending, from 0 to the goal. Every horizon of a path of up to 40 steps; else a selection, unevenly spaced. */
  horizonsA: number[];
  horizonsB: number[];
  /** One for each pair of those. */
  cells: RegimeCell[];
  /** The graph's own horizons, cut off at the goal. It is always one of the cells. */
  current: { horizonA: number; horizonB: number };
}

const MAX_INTERVALS = 40;

/** A selection keeps the horizons next to the junction and the goal, where the regime changes. */
function horizonsAlong(path: number, trunk: number, current: number): number[] {
  const intervals = Math.min(path, MAX_INTERVALS);
  const even = Array.from({ length: intervals + 1 }, (_, i) => Math.round(path * (i / intervals)));
  const junction = path - trunk;
  return [...new Set([...even, junction - 1, junction, junction + 1, path - 1, current])]
    .filter((horizon) => horizon >= 0 && horizon <= path)
    .sort((a, b) => a - b);
}

/** The regime of a graph at each pair of horizons. */
export function regimeMap(options: Partial<YGraph> = {}): RegimeMap {
  const graph = yGraph(options);
  const current = {
    horizonA: Math.min(graph.horizonA, graph.pathA),
    horizonB: Math.min(graph.horizonB, graph.pathB),
  };
  const horizonsA = horizonsAlong(graph.pathA, graph.trunk, current.horizonA);
  const horizonsB = horizonsAlong(graph.pathB, graph.trunk, current.horizonB);
  const cells = horizonsA.flatMap((horizonA) =>
    horizonsB.map((horizonB) => {
      const covered = byMix((mix) => coveredSteps({ ...graph, horizonA, horizonB }, mix));
      const regime = transferRegime(covered, graph.pathB);
      return { horizonA, horizonB, regime, log10Gain: log10GainOf(graph, covered) };
    }),
  );
  return { horizonsA, horizonsB, cells, current };
}
