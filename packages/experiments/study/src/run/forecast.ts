/** What a study has left to run, what that will take, and what it will be able to tell. */
import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import type { Machine, StageCost } from "@crosstrain/backends";
import { ASSUMED_SPREAD, detectableEffect, seedsForVerdict } from "@crosstrain/results";
import { comparisonsIn } from "../plan/choice.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { Stage } from "../plan/stage-graph.ts";
import type { Job } from "./pending-jobs.ts";
import { type PreviewedSource, previewSources } from "./preview.ts";
import { readAllRecords } from "./run-folder.ts";
import { costOf, expectedSeconds, readTimings, type Timing } from "./timings.ts";

/** A figure is absent where it is not known. */
export interface Cost {
  tokens?: number;
  bytes?: number;
  /** On this machine, once it has run a stage of that kind. */
  seconds?: number;
}

type StageEstimate = Cost & Pick<StageCost, "sharedBytes">;

/** Its cost is for one seed. */
export interface PlannedStage extends StageEstimate {
  id: string;
  kind: string;
  label: string;
  /** The seeds for which it has yet to run. */
  seedsLeft: number[];
}

export interface StudyForecast {
  sources: PreviewedSource[];
  stages: PlannedStage[];
  /** Those that run whatever the results are. */
  seeds: number[];
  /** Stages that run side by side. */
  slots: number;
  /** Of all that those seeds have left. The seconds are the clock's. */
  left: Required<Cost>;
  /** Of one seed from start to end. */
  perSeed: Required<Cost>;
  /** The kinds of stage that `left.seconds` leaves out, since this machine has not run one. */
  untimed: string[];
  /** Where the output folder is. Absent if the system does not say. */
  freeBytes?: number;
  budget?: { smallestEffect?: number; seeds: number; hours?: number };
  /** No fewer can give a verdict. */
  seedsForVerdict: number;
  /** The gain in accuracy that so many seeds find four times in five, if their differences vary by `spread`. */
  detectable: { seeds: number; effect?: number; spread: number }[];
}

export async function costsOf(
  { out, graph, data }: PreparedStudy,
  machine: Machine,
): Promise<Map<Stage, StageEstimate>> {
  const bySeed = [...(await readAllRecords(out, graph.stages)).values()];
  const expected = new Map(
    await Promise.all(graph.stages.map(async (stage) => [stage, await costOf(stage, data)] as const)),
  );
  const costs = new Map<Stage, StageEstimate>();
  for (const [stage, cost] of expected) {
    // The folder's own records serve where the cache has none, though they may come from another machine.
    const inFolder = graph.stages
      .filter(({ kindName }) => kindName === stage.kindName)
      .flatMap((other) =>
        bySeed.flatMap((records): Timing[] => {
          const record = records.get(other.id);
          return record
            ? [{ work: expected.get(other)?.work ?? 0, startSeconds: 0, workSeconds: record.wallSeconds }]
            : [];
        }),
      );
    const cached = await readTimings(stage, machine);
    const own = bySeed.flatMap((records) => records.get(stage.id) ?? []);
    // A stage of unknown size can be timed only by itself, on another seed.
    const seconds =
      cost?.work === undefined
        ? own.at(-1)?.wallSeconds
        : expectedSeconds(cost.work, cached.length > 0 ? cached : inFolder);
    const counted = own[0]?.compute.tokens;
    costs.set(stage, {
      tokens: counted || cost?.tokens,
      bytes: cost?.bytes,
      sharedBytes: cost?.sharedBytes,
      seconds,
    });
  }
  return costs;
}

function totalOf(jobs: Job[], costs: Map<Stage, StageEstimate>, slots: number): Required<Cost> {
  const sum = (key: keyof Cost): number =>
    jobs.reduce((total, { stage }) => total + (costs.get(stage)![key] ?? 0), 0);
  const chain = (job: Job | undefined): number =>
    job ? (costs.get(job.stage)!.seconds ?? 0) + chain(job.after) : 0;
  const longestChain = jobs.reduce((longest, job) => Math.max(longest, chain(job)), 0);
  return {
    tokens: sum("tokens"),
    bytes: sum("bytes"),
    seconds: Math.max(sum("seconds") / slots, longestChain),
  };
}

function detectableBy({ study, sets }: PreparedStudy, seedCounts: number[]): StudyForecast["detectable"] {
  const comparisons = comparisonsIn(study);
  const answer = study.targets[0]?.test ?? study.comparisons[0]?.evaluation;
  if (answer === undefined) return [];
  const problems = sets.get(answer)!.problems.length;
  // Only a run shows how many problems a user's program measures, and in what unit.
  if (problems === 0) return [];
  // Nothing tells beforehand how much a loss varies.
  const isLoss = sets.get(answer)!.evaluation.metric === "loss";
  return [...new Set(seedCounts)].map((seeds) => ({
    seeds,
    effect: isLoss ? undefined : detectableEffect({ seeds, comparisons, problems }),
    spread: ASSUMED_SPREAD,
  }));
}

export async function forecast(
  prepared: PreparedStudy,
  { seeds, jobs, machine, addsSeeds }: { seeds: number[]; jobs: Job[]; machine: Machine; addsSeeds: boolean },
): Promise<StudyForecast> {
  const { study, graph, out } = prepared;
  const costs = await costsOf(prepared, machine);
  const oneSeed = new Map<Stage, Job>();
  for (const stage of graph.stages)
    oneSeed.set(stage, {
      stage,
      seed: 0,
      after: stage.parent && oneSeed.get(stage.parent),
      lostModel: false,
    });
  const settle = addsSeeds ? study.settle : undefined;
  const secondsOfSeed = totalOf([...oneSeed.values()], costs, 1).seconds;
  const affordable = Math.max(
    seeds.length,
    Math.floor(((settle?.maxHours ?? Infinity) * 3600) / secondsOfSeed),
  );
  const budget = settle && {
    smallestEffect: settle.effect,
    seeds: Math.min(settle.maxSeeds, affordable),
    hours: settle.maxHours,
  };
  const left = totalOf(jobs, costs, machine.jobs);
  const shared = [...new Set(jobs.map(({ stage }) => stage))].reduce(
    (sum, stage) => sum + (costs.get(stage)!.sharedBytes ?? 0),
    0,
  );
  return {
    sources: await previewSources(prepared, machine),
    stages: graph.stages.map((stage) => ({
      id: stage.id,
      kind: stage.kindName,
      label: stage.label,
      seedsLeft: jobs.filter((job) => job.stage === stage).map(({ seed }) => seed),
      ...costs.get(stage),
    })),
    seeds,
    slots: machine.jobs,
    left: { ...left, bytes: left.bytes + shared },
    perSeed: totalOf([...oneSeed.values()], costs, machine.jobs),
    untimed: [
      ...new Set(
        jobs
          .filter(({ stage }) => costs.get(stage)!.seconds === undefined)
          .map(({ stage }) => stage.kindName),
      ),
    ],
    freeBytes: await statfs(existsSync(out) ? out : ".").then(
      ({ bavail, bsize }) => bavail * bsize,
      () => undefined,
    ),
    budget,
    seedsForVerdict: seedsForVerdict(comparisonsIn(study)),
    detectable: detectableBy(prepared, [seeds.length, budget?.seeds ?? seeds.length]),
  };
}
