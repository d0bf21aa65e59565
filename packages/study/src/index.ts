export { type EvalOptions, type Evaluated, evaluateModel } from "./eval/evaluate-model.ts";
export type { Cost, PlannedStage, StudyForecast } from "./run/forecast.ts";
export type { StudyDevice } from "./run/machine.ts";
export type { StudyProgress } from "./run/progress.ts";
export {
  type FinishedStudy,
  forecastStudy,
  planStudy,
  runStudy,
  runStudyStage,
  type StudyOptions,
} from "./run/run-study.ts";

// What probes, and running a study elsewhere, build on.
export type { ProblemSet } from "./data/problem-set.ts";
export { trainingRows } from "./data/training-rows.ts";
export { inlineTaskSchema } from "./plan/expand-design.ts";
export { outlineOf, outlineSchema } from "./plan/outline.ts";
export { outFolderOf, type PreparedStudy, type PrepareOptions, prepareStudy } from "./plan/prepare-study.ts";
export { ancestorsOf, isTraining, type Stage } from "./plan/stage-graph.ts";
export { type Executor, type ExecutorContext, type RunOptions, stageArguments } from "./run/executor.ts";
export type { Job } from "./run/pending-jobs.ts";
export { jobsOfSeeds } from "./run/run-seeds.ts";
export { measure } from "./run/measure.ts";
export { checkOwnFolder, writeSummary } from "./run/results-files.ts";
export {
  folderWithId,
  readableName,
  readOwnLines,
  seedFolder,
  type SeedRecords,
  stageFolder,
} from "./run/run-folder.ts";
export { seedOf } from "./run/run-job.ts";
export { checkCounts, checkOptions, seedsOf } from "./run/run-study.ts";
export { readRecord, RECORD_VERSION } from "./run/stage-record.ts";
export { runSupervised } from "./run/supervised-process.ts";
export { adaptiveConfigs } from "./stages/adaptive.ts";
export {
  GRPO_STEPS,
  type GrpoSettings,
  samplingSchema,
  type SamplingSettings,
} from "./stages/grpo-settings.ts";
export { describeGrpo } from "./stages/grpo-stage.ts";
export { locateModel, type ModelSettings } from "./stages/model-stage.ts";
export { checkSampling } from "./stages/open-model-engine.ts";
export { type Decoding, type GradedRollout } from "./stages/stage-kind.ts";
