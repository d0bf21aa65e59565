/** `crosstrain mix STUDY`: a search on validation problems, and then a study of its pick on fresh seeds and test problems. */
import { join } from "node:path";
import { counted } from "@crosstrain/core";
import { withFolderLock } from "@crosstrain/files";
import { pickSentences, proxyCaution, type StudyResults, sumOf } from "@crosstrain/results";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { StudyText } from "../plan/study-file.ts";
import { type PreviewedSource, previewSources } from "../run/preview.ts";
import { rescoreStale } from "../run/rescore.ts";
import { summarise } from "../run/results.ts";
import { writeResults } from "../run/results-files.ts";
import { readAllRecords } from "../run/run-folder.ts";
import type { RunContext } from "../run/run-seeds.ts";
import {
  checkOptions,
  contextOf,
  finished,
  type FinishedStudy,
  runRounds,
  type StudyOptions,
} from "../run/run-study.ts";
import { searchEvidence } from "./fitted-search.ts";
import { MixStudy } from "./mix-study.ts";
import { FIRST_SEARCH_SEED, writeSearchLog } from "./search-log.ts";
import { type SearchPlan, SearchRuns } from "./search-runs.ts";
import { localWithin, OutOfTime, secondsSpent } from "./time-budget.ts";

/** Not the output folder itself, which is locked whenever results are written. */
const LOCKED_FOLDER = ".crosstrain-search";

export type MixOptions = Omit<StudyOptions, "seeds" | "merge">;

export interface MixForecast extends SearchPlan {
  sources: PreviewedSource[];
  /** The plan in sentences. */
  summary: string[];
}

async function open(
  options: MixOptions,
  text?: StudyText,
): Promise<{ study: MixStudy; context: RunContext }> {
  checkOptions(options);
  const study = await MixStudy.open(options, text);
  const context = await contextOf(study.survey, options);
  const { hours } = study.file.budget;
  return {
    study,
    context: { ...context, executor: options.executor ?? (hours ? localWithin(hours) : undefined) },
  };
}

function inWords(plan: SearchPlan, { sources, file }: MixStudy): string[] {
  const { finished: done, runs, confirmation, hours } = plan;
  const { conditions, seeds, seedsForVerdict } = confirmation;
  return [
    `The search mixes ${counted(sources.length, "source")} in up to ${counted(runs, "run")}${done > 0 ? `, of which ${done} ${done === 1 ? "is" : "are"} finished` : ""}.`,
    `Its pick is then confirmed in up to ${conditions} conditions, on up to ${counted(seeds, "fresh seed")}.`,
    ...(hours ? [`Together they may take ${hours} h of stages.`] : []),
    ...(seeds < seedsForVerdict
      ? [`That is too few for a verdict, which takes ${seedsForVerdict} seeds.`]
      : []),
    ...(file.proxy ? [proxyCaution(file.proxy)] : []),
  ];
}

/** Builds the data, refuses what a search would, and says what it will run. It trains nothing. */
export async function forecastMix(options: MixOptions): Promise<MixForecast> {
  const { study, context } = await open(options);
  const plan = await (await SearchRuns.open(study, context)).plan();
  const sources = await previewSources(study.survey, context.machine);
  return { ...plan, sources, summary: inWords(plan, study) };
}

/** The hours that the rest of the folder leaves to a confirmation. */
async function hoursLeftTo({ out, graph }: PreparedStudy, hours: number): Promise<number> {
  const own = [...(await readAllRecords(out, graph.stages))]
    .filter(([seed]) => seed < FIRST_SEARCH_SEED)
    .flatMap(([, records]) => [...records.values()].map(({ wallSeconds }) => wallSeconds));
  return Math.floor((hours - ((await secondsSpent(out)) - sumOf(own)) / 3600) * 1e4) / 1e4;
}

async function searchAndConfirm(
  study: MixStudy,
  options: MixOptions,
  context: RunContext,
): Promise<FinishedStudy> {
  const search = await SearchRuns.open(study, context);
  context.onNotice(inWords(await search.plan(), study).join(" "));
  await search.search();

  const finalists = search.fitted.finalists();
  await writeSearchLog(study.survey.out, { ...study.log, finalists, ended: search.state });
  const prepared = { ...(await study.confirmation(finalists)), search: search.fitted.results(finalists) };
  const { hours } = study.file.budget;
  if (hours) prepared.study.settle!.maxHours = await hoursLeftTo(prepared, hours);
  context.onNotice(pickSentences(prepared.search)[0]!);
  await rescoreStale(prepared, context);
  const ending = await runRounds(prepared, options, context).catch(async (error: unknown) => {
    const results = error instanceof OutOfTime && (await writeResults(prepared.out, prepared));
    if (!results) throw error;
    context.onNotice(error.message);
    return { results, failures: [] };
  });
  return finished(prepared, ending);
}

/** Runs or resumes the search for a study's best mix, confirms it, and writes the results and the report. */
export async function searchMix(options: MixOptions): Promise<FinishedStudy> {
  const { study, context } = await open(options);
  return withFolderLock(join(study.survey.out, LOCKED_FOLDER), () =>
    searchAndConfirm(study, options, context),
  );
}

/**
 * Only a search's first round, which a later `searchMix` in its folder goes on from. In the results, which are not
 * written, the first condition is the target alone, and the others add one candidate each and have its name.
 */
export async function screenMix(options: MixOptions, text?: StudyText): Promise<StudyResults> {
  const { study, context } = await open(options, text);
  return withFolderLock(join(study.survey.out, LOCKED_FOLDER), async () => {
    const runs = await (await SearchRuns.open(study, context)).screen();
    const named = study.file.candidates.map((name) => ({
      ...runs.find(({ mix }) => Object.hasOwn(mix, name))!,
      name,
    }));
    const evidence = await searchEvidence(await study.search(named));
    return summarise({ ...evidence, seeds: new Map([...evidence.seeds].slice(0, 1)) });
  });
}
