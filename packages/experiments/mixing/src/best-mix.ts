import type { Random } from "@crosstrain/core";
import { deviation, sum } from "d3-array";
import type { Guard } from "./guard.ts";
import type { MixSpace } from "./mix-space.ts";
import type { Surrogate } from "./surrogate.ts";
import type { Vector } from "./triangular.ts";

const STEPS = [0.3, 0.1, 0.03, 0.01, 0.003];
const SWEEPS = 6;
const RANDOM_STARTS = 40;
const CLIMBS = 3;

export interface Fit {
  space: MixSpace;
  objective: Surrogate;
  guards: Guard[];
}

interface Scored {
  shares: Vector;
  value: number;
  shortfall: number;
}

/** Keeping the guards comes first. */
const bestFirst = (a: Scored, b: Scored): number => a.shortfall - b.shortfall || b.value - a.value;

function scored({ objective, guards }: Fit, shares: Vector, value = objective.mean(shares)): Scored {
  return { shares, value, shortfall: sum(guards, (guard) => guard.shortfall(shares)) };
}

function climb(fit: Fit, start: Scored, random: Random): Scored {
  const { space, objective } = fit;
  let best = start;
  const attempt = (shares: Vector): void => {
    const value = objective.mean(shares);
    // A guard's bound costs far more than a mean.
    if (value <= best.value && best.shortfall === 0) return;
    const next = scored(fit, shares, value);
    if (bestFirst(next, best) < 0) best = next;
  };
  for (const step of STEPS) {
    for (let sweep = 0, before; sweep < SWEEPS && before !== best; sweep++) {
      before = best;
      for (const source of space.names.keys()) {
        attempt(space.withShare(best.shares, source, best.shares[source]! + step));
        if (best.shares[source]! > 0)
          attempt(space.withShare(best.shares, source, best.shares[source]! - step));
      }
      // Along a guard's edge, only several shares moved together gain.
      if (fit.guards.length > 0) for (let i = 0; i < 30; i++) attempt(space.near(best.shares, step, random));
    }
  }
  return best;
}

/** Drops sources, the cheapest first, while all that is predicted to be lost is in doubt, or too small to matter. */
function withFewerSources(fit: Fit, best: Scored): Vector {
  const { space, objective } = fit;
  const spread = deviation(objective.leftOut, ({ value }) => value) ?? 0;
  const allowedLoss = (shares: Vector): number => {
    const doubt = Math.min(objective.estimate(shares, best.shares).variance, objective.noise);
    return Math.max(0.5 * Math.sqrt(doubt), 0.25 * Math.sqrt(objective.noise), 0.005 * spread);
  };
  const used = (shares: Vector): number[] => [...shares.keys()].filter((i) => shares[i]! > 0);
  const without = (shares: Vector, source: number): Scored => scored(fit, space.withShare(shares, source, 0));
  const order = used(best.shares)
    .map((source) => ({ source, ...without(best.shares, source) }))
    .sort(bestFirst);
  return order.reduce((shares, { source }) => {
    const next = without(shares, source);
    const isFree = best.value - next.value <= allowedLoss(next.shares) && next.shortfall <= best.shortfall;
    return isFree && used(next.shares).length < used(shares).length ? next.shares : shares;
  }, best.shares);
}

/** The best predicted mix that keeps the guards, or else the one that comes nearest to keeping them. */
export function bestMix(fit: Fit, tried: Vector[], random: Random): Vector {
  const { space } = fit;
  const starts = [
    space.baseline,
    ...tried,
    ...Array.from({ length: RANDOM_STARTS }, () => space.random(random)),
  ];
  const tops = starts
    .map((shares) => scored(fit, space.capped(shares)))
    .sort(bestFirst)
    .slice(0, CLIMBS)
    .map((start) => climb(fit, start, random));
  return withFewerSources(fit, tops.sort(bestFirst)[0]!);
}
