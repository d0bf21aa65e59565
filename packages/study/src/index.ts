export type { StudyDevice } from "./machine.ts";
export * from "./pack.ts";
export type { StudyProgress } from "./progress.ts";
export * from "./results-tables.ts";
export {
  type FinishedStudy,
  type PlannedStage,
  planStudy,
  runStudy,
  type StudyOptions,
} from "./run-study.ts";
export { collectVerlResults, isVerlExport } from "./verl-collect.ts";
export { exportVerl, type VerlExport, type VerlExportOptions } from "./verl-export.ts";
