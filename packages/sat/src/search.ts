import type { Family } from "@crosstrain/core";
import { satAnswer } from "./answer-task.ts";
import { snippetSource, traceSource } from "./sources.ts";
import { satTrace } from "./trace-task.ts";

export { satAnswer, satTrace };

export const satSearch: Family = {
  name: "sat",
  tasks: [satTrace, satAnswer],
  sources: [traceSource, snippetSource],
};
