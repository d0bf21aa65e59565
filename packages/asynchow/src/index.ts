export {
  makePlan,
  MAX_PLAN_STEPS,
  type NamedStep,
  type Plan,
  PlanCycleError,
  type PlanStep,
} from "./plan.ts";
export { criticalPath, finishTimes, shortestTimeRange } from "./schedule.ts";
export { parseStepDuration } from "./step-duration.ts";
export { asynchowGraph, asynchowLanguage, asynchowTasks } from "./tasks.ts";
export { type Duration, durationOfSeconds, durationText, unitNamed } from "./units.ts";
