export type { StudyDevice } from "./machine.ts";
export * from "./pack.ts";
export type { StudyProgress } from "./progress.ts";
export * from "./results-tables.ts";
export * from "./run-study.ts";
