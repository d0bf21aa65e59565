import type { Random } from "@crosstrain/core";
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { greatest } from "d3-array";
import type { Fit } from "./best-mix.ts";
import { type MixSpace, shareMoved } from "./mix-space.ts";
import { type Vector, vector } from "./triangular.ts";

/** Runs of one batch differ by at least this part of the mix, while such mixes are left. */
const LEAST_MOVED = 0.03;
/** Scales the deviation. At 1, a small budget goes on corners that are unknown and unpromising. */
const EXPLORATION = 0.5;

/** The baseline, and for each source a run that moves half of the rest to it, as far as the caps allow. */
export function screeningRound(space: MixSpace, tried: Vector[]): Vector[] {
  const baseline = space.capped(space.baseline);
  const untried = [...space.names.keys()].filter((source) => tried.every((shares) => shares[source] === 0));
  // Until there are as many runs as the round has, the rest of it is worth more than a fit's guess.
  const sources = tried.length <= space.names.length ? [...space.names.keys()] : untried;
  const mixes = sources.map((source) =>
    space.capped(space.baseline.map((share, i) => (share + Number(i === source)) / 2)),
  );
  const round: Vector[] = [];
  for (const mix of tried.length <= space.names.length ? [baseline, ...mixes] : mixes)
    if ([...tried, ...round].every((other) => shareMoved(mix, other) > 1e-6)) round.push(mix);
  return round;
}

/** The best mix, its neighbours near and far, and mixes from all over. */
export function candidatesAround(space: MixSpace, best: Vector, random: Random): Vector[] {
  return [
    best,
    ...space.names.flatMap((_, source) =>
      [0, best[source]! + 0.2].map((share) => space.withShare(best, source, share)),
    ),
    ...[0.05, 0.15, 0.4].flatMap((step) => Array.from({ length: 70 }, () => space.near(best, step, random))),
    ...Array.from({ length: 100 }, () => space.random(random)),
  ];
}

function expectedImprovement(gain: number, deviation: number): number {
  const z = gain / deviation;
  // Far below the best, the exact form cancels to nothing and would rank no mix above another.
  if (z < -6) return (1e-12 * deviation) / z ** 2;
  return deviation * (z * normalCdf(z, 0, 1) + Math.exp(-(z ** 2) / 2) / Math.sqrt(2 * Math.PI));
}

/**
 * Picks by expected improvement on `toBeat`, times the chance of keeping the guards. Pending runs and earlier picks
 * count as having come out as predicted, which sends later picks elsewhere.
 */
export function pickBatch(
  { objective, guards }: Fit,
  {
    candidates,
    pending,
    toBeat,
    count,
  }: { candidates: Vector[]; pending: Vector[]; toBeat: number; count: number },
): Vector[] {
  const mixes = [...candidates, ...pending];
  const { means, covariance } = objective.posterior(mixes);
  const variances = vector(mixes.length, (i) => covariance(i, i));
  const chances = candidates.map((mix) =>
    guards.reduce((chance, guard) => chance * Math.max(1e-12, guard.chanceKept(mix)), 1),
  );
  const explained: Vector[] = [];
  const open = new Set(candidates.keys());
  const distinct = new Set(open);
  let level = toBeat;
  const assumeRun = (run: number): void => {
    const deviation = Math.sqrt(Math.max(0, variances[run]!) + objective.noise);
    const column = vector(
      mixes.length,
      (i) =>
        explained.reduce((left, earlier) => left - earlier[i]! * earlier[run]!, covariance(i, run)) /
        deviation,
    );
    explained.push(column);
    column.forEach((value, i) => (variances[i]! -= value ** 2));
    if ((chances[run] ?? 0) > 0.5) level = Math.max(level, means[run]!);
    open.delete(run);
    for (const i of distinct) if (shareMoved(mixes[i]!, mixes[run]!) < LEAST_MOVED) distinct.delete(i);
  };
  pending.forEach((_, i) => assumeRun(candidates.length + i));
  return Array.from({ length: Math.min(count, candidates.length) }, () => {
    const pick = greatest(
      distinct.size > 0 ? distinct : open,
      (i: number) =>
        chances[i]! *
        expectedImprovement(
          means[i]! - level,
          EXPLORATION * Math.sqrt(Math.max(variances[i]!, 1e-9 * objective.noise)),
        ),
    )!;
    assumeRun(pick);
    return mixes[pick]!;
  });
}
