import { InputError, randomStream } from "@crosstrain/core";
import { max, sort, sum } from "d3-array";
import { bestMix, type Fit } from "./best-mix.ts";
import { Guard, type GuardCheck } from "./guard.ts";
import { MixSpace, shareMoved } from "./mix-space.ts";
import { candidatesAround, pickBatch, screeningRound } from "./next-runs.ts";
import {
  checkCount,
  type Interval,
  type Mix,
  MIX_LIMITS,
  type MixProblem,
  type MixRun,
  valueIn,
} from "./problem.ts";
import { LEAST_RUNS, signOf, Surrogate } from "./surrogate.ts";
import type { Vector } from "./triangular.ts";

const LEADING_RUNS = 20;
/** The share at which a source that the best mix leaves out is judged. */
const TRIAL_SHARE = 0.1;
const RESPONSE_POINTS = [0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1];

export interface BestMix {
  mix: Mix;
  /** Of one new run. */
  predicted: Interval;
  /** If one is not kept, no mix was found that keeps them all, and this mix comes nearest. */
  guards: GuardCheck[];
}

export interface SourceWorth {
  source: string;
  /** Its share of the best mix, or a trial share if it has none. */
  share: number;
  /** How much better the objective is with that share than with the least allowed. Above 0 is better, also for a loss. */
  gain: Interval;
  /** The objective's mean over seeds as this share alone changes in the best mix. */
  response: (Interval & { share: number })[];
}

export interface NextOptions {
  /** Runs that have started and not ended. */
  pending?: Mix[];
  /** Choose among these alone. Each is offered once, and comes back as the same object. */
  pool?: Mix[];
}

/**
 * Ask-and-tell search for a mix. It keeps no state but the problem and the runs: to tell it more, make a new one.
 * The same runs and seed give the same answers, so a search resumes from its table of runs.
 */
export class MixSearch {
  private readonly problem: MixProblem;
  private readonly runs: MixRun[];
  private readonly space: MixSpace;
  private readonly tried: Vector[];
  private readonly sign: number;
  private fitted: Fit | undefined;
  private found: Vector | undefined;

  constructor(problem: MixProblem, runs: MixRun[] = []) {
    checkCount(runs.length, "runs");
    // In order of name, so that the order in which they were listed changes nothing.
    this.problem = { ...problem, sources: sort(problem.sources, ({ name }) => name) };
    this.runs = runs.map((run) => ({ ...run }));
    this.space = new MixSpace(this.problem);
    this.tried = runs.map(({ mix }) => this.space.vectorOf(mix));
    this.sign = signOf(problem.targets[0]!);
  }

  private get fit(): Fit {
    const { space, runs } = this;
    const { targets, guards = [], seed = 0 } = this.problem;
    return (this.fitted ??= {
      space,
      objective: new Surrogate(space, runs, targets, seed),
      guards: guards.map((guard) => new Guard(space, runs, guard, seed)),
    });
  }

  private get canFit(): boolean {
    const { targets, guards = [] } = this.problem;
    return [...targets, ...guards].every(
      ({ metric }) =>
        this.runs.filter(({ metrics }) => Number.isFinite(valueIn(metrics, metric))).length >= LEAST_RUNS,
    );
  }

  private get leadingRuns(): Vector[] {
    return sort(this.fit.objective.leftOut, ({ value }) => -value)
      .slice(0, LEADING_RUNS)
      .map(({ run }) => this.space.vectorOf(run.mix));
  }

  private get bestShares(): Vector {
    if (this.found) return this.found;
    const { problem, space, tried } = this;
    // Only the prior speaks for a source that no run has used, so it gets a share only if the caps need it.
    const caps = space.caps.map((cap, i) => (tried.some((shares) => shares[i]! > 0) ? cap : 0));
    const sources = problem.sources.map((source, i) => ({ ...source, maxShare: caps[i]! }));
    const fit = { ...this.fit, space: sum(caps) >= 1 ? new MixSpace({ ...problem, sources }) : space };
    return (this.found = bestMix(fit, this.leadingRuns, randomStream(problem.seed ?? 0, "mix/best")(0)));
  }

  /** What is left of the screening round: at first the baseline and a run for each source, later one for each new source. */
  screening(pending: Mix[] = []): Mix[] {
    const { space } = this;
    const started = [...this.tried, ...pending.map((mix) => space.vectorOf(mix))];
    return screeningRound(space, started).map((shares) => space.mixOf(shares));
  }

  /** The runs to try next, the screening round first. Only a pool that runs out gives fewer than `count`. */
  next(count = 1, { pending = [], pool }: NextOptions = {}): Mix[] {
    if (!Number.isInteger(count) || count < 0 || count > MIX_LIMITS.batch)
      throw new InputError(`Ask for 0 to ${MIX_LIMITS.batch} runs at a time.`);
    const { space } = this;
    const first = pool ? [] : this.screening(pending).slice(0, count);
    const left = count - first.length;
    if (left === 0) return first;
    const random = randomStream(this.problem.seed ?? 0, "mix/next")(this.runs.length + pending.length);
    const waiting = [...pending, ...first].map((mix) => space.vectorOf(mix));
    const offered = new Map(pool?.map((mix) => [space.vectorOf(mix), mix]));
    const started = [...this.tried, ...waiting];
    const unused = [...offered.keys()].filter(
      (shares) => space.allows(shares) && started.every((other) => shareMoved(shares, other) > 1e-9),
    );
    let picks: Vector[];
    if (this.canFit) {
      const { fit } = this;
      const candidates = pool ? unused : candidatesAround(space, this.bestShares, random);
      const kept = this.leadingRuns.filter(
        (shares) => space.allows(shares) && fit.guards.every((guard) => guard.chanceKept(shares) > 0.5),
      );
      const toBeat = max(kept, (shares) => fit.objective.mean(shares)) ?? fit.objective.mean(this.bestShares);
      picks = pickBatch(fit, { candidates, pending: waiting, toBeat, count: left });
    } else {
      picks = pool
        ? random.shuffle(unused).slice(0, left)
        : Array.from({ length: left }, () => space.random(random));
    }
    return [...first, ...picks.map((shares) => offered.get(shares) ?? space.mixOf(shares))];
  }

  /** Shares in proportion to these weights as far as the caps allow. Other sources take only what is left over. */
  withinCaps(weights: Mix): Mix {
    return this.space.mixOf(this.space.capped(this.space.vectorOf(weights)));
  }

  best(): BestMix {
    const mix = this.space.mixOf(this.bestShares);
    return {
      mix,
      predicted: this.predict(mix),
      guards: this.fit.guards.map((guard) => guard.check(this.bestShares)),
    };
  }

  /** The objective of one new run of a mix, so the interval includes the noise between seeds. */
  predict(mix: Mix): Interval {
    const { objective } = this.fit;
    const { mean, variance } = objective.estimate(this.space.vectorOf(mix));
    return objective.interval({ mean, variance: variance + objective.noise }, this.sign);
  }

  worth(): SourceWorth[] {
    const { space, bestShares } = this;
    const { objective } = this.fit;
    return space.names.map((source, i) => {
      const at = (share: number): Vector => space.withShare(bestShares, i, share);
      const [least, most] = space.rangeOf(i);
      const judged = bestShares[i]! > least ? bestShares : at(least + TRIAL_SHARE);
      const shares = new Set([
        ...RESPONSE_POINTS.map((part) => least + part * (most - least)),
        bestShares[i]!,
      ]);
      return {
        source,
        share: judged[i]!,
        gain: objective.interval(objective.estimate(judged, at(least))),
        response: sort(shares).map((share) => ({
          share,
          ...objective.interval(objective.estimate(at(share)), this.sign),
        })),
      };
    });
  }

  /** Each run that has every target, by its place in the runs, against what the other runs predict for it. */
  leaveOneOut(): { run: number; measured: number; predicted: Interval }[] {
    const { objective } = this.fit;
    return objective.leftOut.map(({ run, value, error, variance }) => ({
      run: this.runs.indexOf(run),
      measured: this.sign * value,
      predicted: objective.interval({ mean: value - error, variance }, this.sign),
    }));
  }
}
