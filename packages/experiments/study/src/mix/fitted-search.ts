/** From a search's finished runs to the mixes that it tries next, its pick, and what it says of them. */
import type { Machine } from "@crosstrain/backends";
import { InputError } from "@crosstrain/core";
import {
  type Interval,
  type Mix,
  type MixProblem,
  type MixRun,
  MixSearch,
  rankCorrelation,
} from "@crosstrain/mixing";
import {
  betterSign,
  DEFAULT_TOLERANCE,
  meanOf,
  metricOf,
  type MixSearchResults,
  outcomeName,
  rounded,
  shareIn,
  type StudyOutcome,
  sumOf,
} from "@crosstrain/results";
import { apportion } from "@crosstrain/sources";
import { outlineOf } from "../plan/outline.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { earlierSettings } from "../plan/stage-graph.ts";
import { designOf, type Evidence, observationsOf, runsOf, stageIdsOf } from "../run/evidence.ts";
import { readAllRecords } from "../run/run-folder.ts";
import { guidedRuns } from "./guided-runs.ts";
import { isSameMix, type MixStudy, type PlannedRun } from "./mix-study.ts";
import { type Finalists, FIRST_SEARCH_SEED } from "./search-log.ts";

/** At which a single candidate is considered. */
const SINGLE_SHARES = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98];

export type FinishedRun = PlannedRun & MixRun & { seconds: number };

/** By source: how often a run of the real model would pass over it, were it the whole mix. Empty where that is unknown. */
export async function fullEpochsOf(
  { survey, sources }: MixStudy,
  machine: Machine,
): Promise<Map<string, number>> {
  const stage = survey.graph.conditions.at(-1)!.training.at(-1)!;
  const { kind, settings } = stage.definition;
  const previews = (await kind.preview?.(settings, machine, survey.data, earlierSettings(stage))) ?? [];
  const rows = sumOf(previews.map(({ rowsRead }) => rowsRead));
  return new Map(
    rows > 0 ? sources.map((source) => [source, rows / survey.data.rowCount(source, "train")]) : [],
  );
}

export async function searchEvidence(prepared: PreparedStudy): Promise<Evidence> {
  const all = await readAllRecords(prepared.out, prepared.graph.stages);
  return { ...outlineOf(prepared), seeds: new Map([...all].filter(([seed]) => seed >= FIRST_SEARCH_SEED)) };
}

/** Each with its figure on every evaluation, by the evaluation's name. */
function finishedRuns(runs: PlannedRun[], evidence: Evidence): FinishedRun[] {
  const { targets, outcome } = evidence.choice!;
  const metricOn = (evaluation: string): string | undefined =>
    outcome && targets.some(({ test }) => test === evaluation) ? outcomeName(outcome) : undefined;
  const values = new Map<string, number[]>();
  for (const { condition, seed, evaluation, metric, value } of observationsOf(evidence)) {
    if (metric !== metricOn(evaluation)) continue;
    const key = JSON.stringify([condition, seed, evaluation]);
    if (!values.has(key)) values.set(key, []);
    values.get(key)!.push(value);
  }
  return runs.flatMap((run) => {
    const plan = evidence.conditions.find(({ name }) => name === run.name)!;
    const records = new Map(runsOf(plan, evidence)).get(run.seed);
    if (!records) return [];
    const metrics = evidence.sets.map(({ evaluation: { name } }): [string, number] => [
      name,
      meanOf(values.get(JSON.stringify([run.name, run.seed, name])) ?? []),
    ]);
    // Without the base, which runs may share.
    const seconds = sumOf(
      stageIdsOf(plan)
        .slice(1)
        .map((id) => records.get(id)!.wallSeconds),
    );
    return { ...run, metrics: Object.fromEntries(metrics), seconds };
  });
}

export class FittedSearch {
  readonly finished: FinishedRun[];
  readonly outcome: StudyOutcome | undefined;
  private readonly targets: MixSearchResults["targets"];
  private readonly guards: Pick<MixSearchResults["guards"][number], "evaluation" | "outcome" | "tolerance">[];
  /** Shares are whole numbers of these, so that people can read and type them. */
  private readonly parts: number;
  private readonly problem: MixProblem;
  private readonly search: MixSearch;
  /** Of the figures as they were measured, which is what a new run's interval must hold. */
  private readonly measured: MixSearch;

  constructor(
    private readonly study: MixStudy,
    private readonly fullEpochs: Map<string, number>,
    runs: PlannedRun[],
    evidence: Evidence,
  ) {
    const { alone, maxEpochs, complain } = study.file;
    const { targets, guards = [], outcome } = evidence.choice!;
    this.finished = finishedRuns(runs, evidence);
    // Only a run shows what a user's own program measures. The screening round has no need to know.
    const evaluations = this.finished.length > 0 ? designOf(evidence).evaluations : [];
    const metricOn = (evaluation: string) => evaluations.find(({ name }) => name === evaluation)?.metric;
    this.outcome = outcome ?? metricOn(targets[0]!.test);
    this.targets = targets.map(({ test, weight = 1 }) => ({ evaluation: test, weight }));
    this.guards = guards.map(({ evaluation, tolerance = DEFAULT_TOLERANCE }) => ({
      evaluation,
      outcome: metricOn(evaluation),
      tolerance,
    }));
    const scaleOf = (evaluation: string): string => {
      const { unit, direction } = metricOf(metricOn(evaluation));
      return `${unit} ${direction}`;
    };
    const odd = targets.find(({ test }) => scaleOf(test) !== scaleOf(targets[0]!.test));
    if (odd) throw complain(["target"], `mixes units, so it has no weighted mean. Make ${odd.test} a guard.`);
    if (maxEpochs && fullEpochs.size === 0)
      throw complain(["maxEpochs"], "needs a stage that says how many rows it reads.");

    const caps = study.sources.map((name) =>
      Math.min(1, (maxEpochs ?? Infinity) / (fullEpochs.get(name) ?? 1)),
    );
    this.parts = 10 ** Math.max(3, Math.ceil(Math.log10(10 / Math.min(...caps))));
    const direction = betterSign(this.outcome) === 1 ? "maximize" : "minimize";
    this.problem = {
      sources: study.sources.map((name, place) => ({
        name,
        fullEpochs: fullEpochs.get(name),
        maxShare: Math.floor(caps[place]! * this.parts) / this.parts,
      })),
      targets: this.targets.map(({ evaluation, weight }) => ({ metric: evaluation, direction, weight })),
      guards: this.guards.map(({ evaluation, outcome: own, tolerance }) => ({
        metric: evaluation,
        keep: betterSign(own) === 1 ? "atLeast" : "atMost",
        limit: -betterSign(own) * tolerance,
        relative: true,
        // A pick at the very edge of a guard could never be confirmed.
        margin: tolerance / 2,
      })),
      baseline: alone,
    };
    try {
      const guided = guidedRuns(
        this.finished,
        targets.map(({ test }) => test),
      );
      this.measured = new MixSearch(this.problem, this.finished);
      this.search = guided === this.finished ? this.measured : new MixSearch(this.problem, guided);
    } catch (error) {
      throw error instanceof InputError && maxEpochs
        ? complain(["maxEpochs"], `is too low. ${error.message}`)
        : error;
    }
  }

  /** In whole parts, and without the sources that have none. */
  private tidy(mix: Mix): Mix {
    const names = Object.keys(mix);
    const counts = apportion(this.parts, Object.values(mix));
    return Object.fromEntries(
      names.flatMap((name, i) => (counts[i]! > 0 ? [[name, counts[i]! / this.parts]] : [])),
    );
  }

  get equalShares(): Mix {
    return this.tidy(this.search.withinCaps(this.study.together.mix));
  }

  valueOf({ metrics }: MixRun): number {
    const weighted = this.targets.map(({ evaluation, weight }) => weight * metrics[evaluation]!);
    return sumOf(weighted) / sumOf(this.targets.map(({ weight }) => weight));
  }

  /** The target alone, which is the control whatever the cap on epochs, and then a run for each source. */
  screening(): Mix[] {
    const [, ...others] = new MixSearch(this.problem).screening();
    return [this.study.file.alone, ...others.map((mix) => this.tidy(mix))];
  }

  screeningLeft(started: PlannedRun[]): Mix[] {
    const { candidates } = this.study.file;
    const sourcesOf = (mix: Mix): string => String(Object.keys(mix).sort());
    // A cap moves a little when a candidate is added, which is no reason to screen the others again.
    const isAlike = (mix: Mix, other: Mix): boolean =>
      candidates.some((name) => shareIn(mix, name) > 0)
        ? sourcesOf(mix) === sourcesOf(other)
        : isSameMix(mix, other);
    return this.screening().filter((mix) => !started.some((run) => isAlike(mix, run.mix)));
  }

  /** Equal shares come first: no screening run shows what many sources do together. */
  next(count: number): Mix[] {
    const { equalShares } = this;
    const pending = this.finished.some(({ mix }) => isSameMix(mix, equalShares)) ? [] : [equalShares];
    return [
      ...pending,
      ...this.search.next(count - pending.length, { pending }).map((mix) => this.tidy(mix)),
    ];
  }

  /** The candidate and the share that are predicted best. Under a cap on epochs, none may fill a run. */
  private bestSingle(pick: Mix): Mix | undefined {
    const { alone, candidates } = this.study.file;
    const isSingle = (mix: Mix): boolean => candidates.filter((name) => shareIn(mix, name) > 0).length === 1;
    if (isSingle(pick)) return pick;
    const withShare = (name: string, share: number): Mix =>
      this.tidy(this.search.withinCaps({ ...alone, [name]: share / (1 - share) }));
    return candidates
      .flatMap((name) => SINGLE_SHARES.map((share) => withShare(name, share)))
      .filter(isSingle)
      .map((mix) => ({ mix, value: betterSign(this.outcome) * this.search.predict(mix).mean }))
      .sort((a, b) => b.value - a.value)[0]?.mix;
  }

  finalists(): Finalists {
    const pick = this.tidy(this.search.best().mix);
    return { alone: this.study.file.alone, pick, single: this.bestSingle(pick), equal: this.equalShares };
  }

  results(finalists: Finalists): MixSearchResults {
    const { search, study, finished, outcome } = this;
    const { low: least = -Infinity, high: most = Infinity } = metricOf(outcome).bounds ?? {};
    const mapped = (
      { mean, low, high }: Interval,
      change: (value: number) => number = rounded,
    ): Interval => ({
      mean: change(mean),
      low: change(low),
      high: change(high),
    });
    const level = (interval: Interval): Interval =>
      mapped(interval, (value) => rounded(Math.min(most, Math.max(least, value))));
    const leftOut = this.measured.leaveOneOut().sort((a, b) => a.run - b.run);
    const correlation = rankCorrelation(
      leftOut.map(({ measured }) => measured),
      leftOut.map(({ predicted }) => predicted.mean),
    );
    const checks = search.best().guards;
    return {
      mix: finalists.pick,
      proxy: study.file.proxy,
      targets: this.targets,
      outcome,
      confirmed: study.namesOf(finalists).map(([part, { name, mix }]) => ({
        part,
        condition: name,
        mix,
        predicted: level(this.measured.predict(mix)),
      })),
      sources: search.worth().map(({ source, share, gain, response }) => ({
        source,
        share: shareIn(finalists.pick, source) || rounded(share),
        gain: mapped(gain),
        response: response.map((point) => ({ share: rounded(point.share), ...level(point) })),
        epochs: this.fullEpochs.has(source)
          ? rounded(this.fullEpochs.get(source)! * shareIn(finalists.pick, source))
          : undefined,
      })),
      guards: this.guards.map((guard, place) => ({
        ...guard,
        change: mapped(checks[place]!.expected),
        isKept: checks[place]!.isKept,
      })),
      runs: leftOut.map(({ run, measured, predicted }) => ({
        mix: finished[run]!.mix,
        seed: finished[run]!.seed,
        measured: rounded(measured),
        predicted: level(predicted),
      })),
      rankCorrelation: Number.isFinite(correlation) ? rounded(correlation) : undefined,
      maxEpochs: study.file.maxEpochs,
      seconds: Math.round(sumOf(finished.map(({ seconds }) => seconds))),
    };
  }
}
