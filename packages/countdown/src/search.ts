import type { Family } from "@crosstrain/core";
import { countdownAnswer } from "./answer-task.ts";
import { snippetSource, traceSource } from "./sources.ts";
import { countdownTrace } from "./trace-task.ts";

export { countdownAnswer, countdownTrace };

export const countdownSearch: Family = {
  name: "countdown",
  tasks: [countdownTrace, countdownAnswer],
  sources: [traceSource, snippetSource],
};
