export { type CompareOptions, compareRuns } from "./compare-runs.ts";
export { loggedRollouts } from "./log-kind.ts";
export { findEvaluation, planOfLogged } from "./logged-evaluation.ts";
export { type LoggedEvaluation, readRunFolder, type RunScores } from "./read-run.ts";
export type { Score } from "./table.ts";
