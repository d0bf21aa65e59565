/** Makes a search's runs, a round at a time, for as long as its budget allows. */
import { counted, FailureError } from "@crosstrain/core";
import { fingerprint } from "@crosstrain/files";
import { type Mix, MIX_LIMITS } from "@crosstrain/mixing";
import { amountOf, mixText, outcomeName, seedsForVerdict } from "@crosstrain/results";
import { comparisonsIn } from "../plan/choice.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { Runs } from "../run/design.ts";
import type { StudyProgress } from "../run/progress.ts";
import { rescoreStale } from "../run/rescore.ts";
import { checkJobs, jobsOfRuns, jobsOfSeeds, type RunContext, runSeeds } from "../run/run-seeds.ts";
import { FittedSearch, fullEpochsOf, searchEvidence } from "./fitted-search.ts";
import { isSameMix, type MixStudy, type PlannedRun } from "./mix-study.ts";
import { FIRST_SEARCH_SEED, writeSearchLog } from "./search-log.ts";
import { secondsSpent, timerOf } from "./time-budget.ts";

const LEAST_DEFAULT_RUNS = 10;
const RUNS_A_SOURCE = 3;
/** Where the budget gives only hours. */
const MOST_RUNS_A_SOURCE = 10;
/** A round on a cluster, unless `jobs` says otherwise. */
const CLUSTER_BATCH = 8;
/** Few, since the runs of a seed can share a base that is slow to train. */
const LATER_SEEDS = 7;

export interface SearchPlan {
  finished: number;
  /** The runs of the screening round that are still to be made. */
  screening: Mix[];
  /** The most that it will have made, in all. */
  runs: number;
  /** Of one run of the search. Absent where this machine has yet to time its stages. */
  runSeconds?: number;
  /** The conditions of the confirmation, the seeds that a verdict takes, and the most that it may use. */
  confirmation: { conditions: number; seedsForVerdict: number; seeds: number; seedSeconds?: number };
  hours?: number;
  spentSeconds: number;
}

const hoursText = (seconds: number): string => String(Number((seconds / 3600).toPrecision(2)));

export class SearchRuns {
  runs: PlannedRun[] = [];
  prepared!: PreparedStudy;
  fitted!: FittedSearch;

  private constructor(
    private readonly study: MixStudy,
    private readonly context: RunContext,
    private readonly fullEpochs: Map<string, number>,
    /** A confirmation of four different mixes, to size and time the real one by. */
    private readonly draft: PreparedStudy,
  ) {}

  /** Refuses what either model could not run, before any training. */
  static async open(study: MixStudy, context: RunContext): Promise<SearchRuns> {
    const { survey, together, file } = study;
    for (const each of [survey, ...(file.proxy ? [await study.search([together])] : [])]) {
      const jobs = each.graph.stages.map((stage) => ({ stage, seed: 0, lostModel: false }));
      await checkJobs(each, jobs, context);
    }
    const first = file.candidates[0]!;
    const draft = await study.confirmation({
      alone: file.alone,
      pick: { ...together.mix, [first]: 2 },
      single: { ...file.alone, [first]: 3 },
      equal: together.mix,
    });
    const search = new SearchRuns(study, context, await fullEpochsOf(study, context.machine), draft);
    await search.refresh();
    return search;
  }

  private async refresh(): Promise<void> {
    ({ runs: this.runs, prepared: this.prepared } = await this.study.currentRuns());
    this.fitted = new FittedSearch(
      this.study,
      this.fullEpochs,
      this.runs,
      await searchEvidence(this.prepared),
    );
  }

  private get pending(): PlannedRun[] {
    return this.runs.filter(({ name }) => !this.fitted.finished.some((run) => run.name === name));
  }

  /** While it stays the same, a search that has ended is not taken up again for a change in the timings. */
  get state(): string {
    const { searchRuns, hours } = this.study.file.budget;
    return fingerprint([this.study.sources.toSorted(), searchRuns, hours, this.runs.map(({ id }) => id)]);
  }

  /** Throws if the budget cannot pay for the screening round and a confirmation. */
  async plan(): Promise<SearchPlan> {
    const { study, draft, prepared, context, fitted } = this;
    const { budget, complain, proxy } = study.file;
    const { searchRuns, hours } = budget;
    const screening = fitted.screeningLeft(this.runs);
    const least = this.runs.length + screening.length;
    if (searchRuns !== undefined && screening.length > 0 && searchRuns < least) {
      const made = this.runs.length > 0 ? `, beside the ${this.runs.length} that it has made` : "";
      throw complain(
        ["budget", "searchRuns"],
        `is ${searchRuns}, and the search needs ${counted(screening.length, "run")} just to try each source${made}. Give at least ${least}, and better ${Math.max(least, RUNS_A_SOURCE * study.sources.length)}.`,
      );
    }
    const usual = study.sources.length * (hours ? MOST_RUNS_A_SOURCE : RUNS_A_SOURCE);
    let runs = searchRuns ?? Math.max(LEAST_DEFAULT_RUNS, usual, least);

    const timeSearch = await timerOf(proxy ? [prepared] : [prepared, draft], context.machine);
    const timeReal = proxy ? await timerOf([draft], context.machine) : timeSearch;
    const [control, ...others] = prepared.graph.conditions;
    const { training, measuring } = others.at(-1)!;
    const sharesBase = others.every((each) => each.training[0] === control!.training[0]) && others.length > 1;
    const runSeconds = timeSearch([...training.slice(sharesBase ? 1 : 0), ...measuring]);
    const confirmation = {
      conditions: draft.study.conditions.length,
      seedsForVerdict: seedsForVerdict(comparisonsIn(draft.study)),
      seeds: draft.study.settle!.maxSeeds,
      seedSeconds: timeReal(draft.graph.stages),
    };
    const spentSeconds = await secondsSpent(prepared.out);
    const seeds = Math.min(confirmation.seeds, confirmation.seedsForVerdict);
    const reserved = timeReal((await jobsOfSeeds(draft, [...Array(seeds).keys()])).map(({ stage }) => stage));
    if (hours && runSeconds !== undefined) {
      const committed = spentSeconds + (reserved ?? 0) + this.pending.length * runSeconds;
      const needed = committed + screening.length * runSeconds;
      if (screening.length > 0 && needed > hours * 3600) {
        const spent =
          spentSeconds > 0 ? `, with the ${hoursText(spentSeconds)} that this folder has spent` : "";
        throw complain(
          ["budget", "hours"],
          `is ${hours}, and to try each source and confirm on ${counted(seeds, "seed")} takes about ${hoursText(needed)}${spent}. Raise it, train for less, or list fewer candidates.`,
        );
      }
      runs = Math.min(runs, this.runs.length + Math.floor((hours * 3600 - committed) / runSeconds));
    }
    if (study.log.ended === this.state) runs = 0;
    runs = Math.max(runs, least);
    return {
      finished: fitted.finished.length,
      screening,
      runs,
      runSeconds,
      confirmation,
      hours,
      spentSeconds,
    };
  }

  /** The screening round has one seed, so that its runs pair. Later runs take turns, or the fit would see no seed noise. */
  private async start(mixes: Mix[], isScreening: boolean): Promise<void> {
    const { study } = this;
    const { sources, log } = study;
    const { graph } = await study.search(mixes.map((mix, place) => ({ name: `run ${place}`, mix, sources })));
    const started: Pick<PlannedRun, "mix" | "seed">[] = [...this.runs];
    for (const [place, mix] of mixes.entries()) {
      let seed = FIRST_SEARCH_SEED + (isScreening ? 0 : 1 + (started.length % LATER_SEEDS));
      while (started.some((run) => run.seed === seed && isSameMix(run.mix, mix))) seed++;
      started.push({ mix, seed });
      log.runs.push({ mix, seed, sources, id: graph.conditions[place + 1]!.training.at(-1)!.id });
    }
    await writeSearchLog(study.survey.out, log);
    await this.refresh();
  }

  private async train(prepared: PreparedStudy, runs: Runs[], laterSeconds = 0): Promise<void> {
    const { context } = this;
    // They differ only in their shares from the stages that were checked at the start.
    for (const { stage } of await jobsOfRuns(prepared, runs)) context.checked.add(stage);
    const onProgress = (progress: StudyProgress): void =>
      context.onProgress?.({ ...progress, secondsLeft: progress.secondsLeft + laterSeconds });
    const failures = await runSeeds(prepared, runs, { ...context, onProgress });
    if (failures.length === 0) return;
    const kept = `Finished stages and checkpoints are kept in ${prepared.out}.`;
    throw new FailureError([...failures.map(({ message }) => message), kept].join("\n"));
  }

  private async finishPending(total: number, laterSeconds?: number): Promise<void> {
    const { pending } = this;
    const runs = [...new Set(pending.map(({ seed }) => seed))].map((seed) => ({
      seed,
      conditions: pending.filter((run) => run.seed === seed).map(({ name }) => name),
    }));
    await this.train(this.prepared, runs, laterSeconds);
    await this.refresh();
    const { fitted } = this;
    for (const [place, run] of fitted.finished.entries()) {
      if (!pending.some(({ name }) => name === run.name)) continue;
      const value = `${outcomeName(fitted.outcome)} ${amountOf(fitted.valueOf(run), fitted.outcome)}`;
      this.context.onNotice(`Search run ${place + 1} of ${total}: ${value} with ${mixText(run.mix)}`);
    }
  }

  /** Makes just the screening round, and gives its runs. */
  async screen(): Promise<PlannedRun[]> {
    await this.rescore();
    const mixes = this.fitted.screeningLeft(this.runs);
    if (mixes.length > 0) await this.start(mixes, true);
    await this.finishPending(this.runs.length);
    return this.fitted.screening().map((mix) => this.runs.find((run) => isSameMix(run.mix, mix))!);
  }

  private async rescore(): Promise<void> {
    await rescoreStale(this.prepared, this.context);
    await this.refresh();
  }

  async search(): Promise<void> {
    const { study, context, draft } = this;
    const { options, machine } = context;
    const isCluster = (options as { executor?: unknown }).executor !== undefined;
    const slots = isCluster ? (options.jobs ?? draft.study.jobs ?? CLUSTER_BATCH) : machine.jobs;
    await this.rescore();
    for (;;) {
      const { screening, runs, runSeconds, confirmation, hours } = await this.plan();
      const room = Math.min(runs - this.runs.length, MIX_LIMITS.batch);
      if (this.pending.length === 0) {
        if (room <= 0) return;
        if (hours && confirmation.seedSeconds === undefined && study.file.proxy) {
          // The confirmation needs this run anyway, and it tells how much time to keep back.
          await writeSearchLog(draft.out, study.log);
          await this.train(draft, [{ seed: 0, conditions: [draft.study.conditions[0]!.name] }]);
          continue;
        }
        // The first run shows whether the hours will do, so it goes alone.
        const first = hours && this.runs.length === 0 ? screening.slice(0, 1) : screening;
        await this.start(
          first.length > 0 ? first : this.fitted.next(Math.min(room, slots)),
          first.length > 0,
        );
      }
      await this.finishPending(runs, ((runs - this.runs.length) * (runSeconds ?? 0)) / slots);
    }
  }
}
