export type { GuardCheck } from "./guard.ts";
export * from "./mix-search.ts";
export {
  type Interval,
  type Mix,
  MIX_LIMITS,
  type MixGuard,
  type MixProblem,
  type MixRun,
  type MixSource,
  type MixTarget,
} from "./problem.ts";
export * from "./rank-correlation.ts";
export * from "./read-runs.ts";
