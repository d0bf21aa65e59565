export * from "./analyse.ts";
export * from "./conclusion.ts";
export * from "./curve-outcomes.ts";
export * from "./design.ts";
export * from "./failures.ts";
export * from "./figures-in-words.ts";
export * from "./mix-in-words.ts";
export type { MixSearchResults } from "./mix-search.ts";
export { meanOf, rounded, sumOf } from "./moments.ts";
export type { Observation } from "./observations.ts";
export * from "./observations-table.ts";
export * from "./outcomes.ts";
export * from "./probe-shares.ts";
export * from "./proxy-record.ts";
export { countComparisons } from "./questions.ts";
export * from "./read-results.ts";
export * from "./results-tables.ts";
export * from "./study-results.ts";
export * from "./validation-curves.ts";
export {
  ASSUMED_SPREAD,
  detectableEffect,
  isBetter,
  isOpen,
  isSettled,
  seedsForVerdict,
  straysWithin,
} from "./verdicts.ts";
export { fillerMargin } from "./recommend.ts";
