import type { Family } from "@crosstrain/core";
import { planDiagram } from "./diagram.ts";
import { planImporter } from "./importer.ts";
import { asynchowGraph, asynchowLanguage } from "./tasks.ts";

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
export { asynchowGraph, asynchowLanguage } from "./tasks.ts";
export { type Duration, durationOfSeconds, durationText, unitNamed } from "./units.ts";

export const asynchow: Family = {
  name: "asynchow",
  revision: 2,
  tasks: [asynchowLanguage, asynchowGraph],
  importer: planImporter,
  diagram: planDiagram,
  reasons: { no_unit: "The duration has no unit." },
};
