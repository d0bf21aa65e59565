export type { EvalOptions } from "./eval/eval-options.ts";
export { type Evaluated, evaluateModel } from "./eval/evaluate-model.ts";
export type { Cost, PlannedStage, StudyForecast } from "./run/forecast.ts";
export type { StudyDevice } from "@crosstrain/backends";
export type { StudyProgress } from "./run/progress.ts";
export {
  type FinishedStudy,
  forecastStudy,
  runStudy,
  runStudyStage,
  type StudyOptions,
} from "./run/run-study.ts";
export { forecastMix, type MixForecast, type MixOptions, screenMix, searchMix } from "./mix/search-mix.ts";
export { mixFolderOf } from "./mix/mix-study.ts";

// What probes, and running a study elsewhere, build on.
export type { ProblemSet } from "./data/problem-set.ts";
export { trainingRows } from "@crosstrain/backends";
export { inlineTaskSchema } from "./plan/short-form.ts";
export { outlineOf, outlineSchema } from "./plan/outline.ts";
export { type PreparedStudy, type PrepareOptions, prepareStudy } from "./plan/prepare-study.ts";
export { DEFAULT_ROWS } from "./data/generated-tasks.ts";
export { readStudyText } from "./plan/study-file.ts";
export { ancestorsOf, isTraining, type Stage } from "./plan/stage-graph.ts";
export { type Executor, type ExecutorContext, type RunOptions, stageArguments } from "./run/executor.ts";
export type { Job } from "./run/pending-jobs.ts";
export { jobsOfSeeds } from "./run/run-seeds.ts";
export { measure } from "./run/measure.ts";
export { checkOwnFolder, writeSummary } from "./run/results-files.ts";
export { folderWithId, readableName, seedFolder, type SeedRecords, stageFolder } from "./run/run-folder.ts";
export { seedOf } from "./run/run-job.ts";
export { checkCounts, checkOptions, seedsOf } from "./run/run-study.ts";
export { readRecord, RECORD_VERSION } from "./run/stage-record.ts";
export { runSupervised } from "@crosstrain/backends";
export { adaptiveConfigs } from "@crosstrain/backends";
export { GRPO_STEPS, type GrpoSettings, samplingSchema, type SamplingSettings } from "@crosstrain/backends";
export { describeGrpo } from "@crosstrain/backends";
export { locateModel, type ModelSettings } from "@crosstrain/backends";
export { checkSampling } from "@crosstrain/backends";
export { type Decoding, type GradedRollout } from "@crosstrain/backends";
export { type ExportedMix, exportMix, type ExportMixOptions } from "./export/export-mix.ts";
export { nameTask } from "./plan/study-tasks.ts";
