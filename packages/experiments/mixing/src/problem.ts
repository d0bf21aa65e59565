import { InputError, quote, whole } from "@crosstrain/core";

/** Shares by source. A source that is not named has none, so runs from before it was added still count. */
export type Mix = Record<string, number>;

export interface MixRun {
  mix: Mix;
  /** A run counts for the metrics that it has. */
  metrics: Record<string, number>;
}

export interface MixSource {
  name: string;
  maxShare?: number;
  /** How many times a run would pass over this source if it were the whole mix: the run's size over the source's. */
  fullEpochs?: number;
}

export interface MixTarget {
  metric: string;
  direction: "minimize" | "maximize";
  weight?: number;
}

export interface MixGuard {
  metric: string;
  keep: "atLeast" | "atMost";
  limit: number;
  /** The limit is on the change from the baseline mix. */
  relative?: boolean;
  /** The mean must also stay this far inside the limit, so that a later trial has room to show that it holds. */
  margin?: number;
}

export interface MixProblem {
  sources: MixSource[];
  /** The objective is their weighted mean, in the first one's direction. Those that run the other way count negatively. */
  targets: MixTarget[];
  guards?: MixGuard[];
  /** Caps the share of each source that has `fullEpochs`. */
  maxEpochs?: number;
  /** What screening adds each source to, such as the target's own data alone. By default, equal shares. */
  baseline?: Mix;
  seed?: number;
}

/** A mean with its 95% interval. */
export interface Interval {
  mean: number;
  low: number;
  high: number;
}

/** A fit takes time in the cube of the runs. */
export const MIX_LIMITS = { sources: 200, runs: 4000, batch: 200 };

export function valueIn(record: Record<string, number>, name: string): number | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

export function checkCount(count: number, what: "sources" | "runs"): void {
  if (count > MIX_LIMITS[what])
    throw new InputError(
      `A search for a mix takes at most ${whole(MIX_LIMITS[what])} ${what}, and this has more.`,
    );
}

export function checkProblem({ sources, targets, guards = [], maxEpochs = 1 }: MixProblem): void {
  checkCount(sources.length, "sources");
  if (sources.length < 2) throw new InputError("A mix needs at least two sources.");
  if (targets.length === 0) throw new InputError("Name a metric to minimize or maximize.");
  if (!(maxEpochs > 0)) throw new InputError("The cap on epochs must be above 0.");
  for (const [i, { name, maxShare = 1, fullEpochs = 0 }] of sources.entries()) {
    if (sources.findIndex((other) => other.name === name) < i)
      throw new InputError(`Two sources are named ${quote(name)}.`);
    if (!(maxShare >= 0 && maxShare <= 1))
      throw new InputError(`The largest share of ${quote(name)} must be from 0 to 1.`);
    if (!(fullEpochs >= 0 && fullEpochs < Infinity))
      throw new InputError(`The size of ${quote(name)} must be above 0.`);
  }
  for (const [i, { metric, weight = 1 }] of targets.entries()) {
    if (targets.findIndex((other) => other.metric === metric) < i)
      throw new InputError(`${quote(metric)} is a target twice.`);
    if (!(weight > 0 && weight < Infinity))
      throw new InputError(`The weight of ${quote(metric)} must be above 0.`);
  }
  for (const { metric, limit } of guards)
    if (!Number.isFinite(limit)) throw new InputError(`The limit on ${quote(metric)} must be a number.`);
}
