import type { CorpusSource, Task } from "@crosstrain/core";
import { satAnswer } from "./answer-task.ts";
import { snippetSource, traceSource } from "./sources.ts";
import { satTrace } from "./trace-task.ts";

export { type SatProblem, satProblem } from "./problem.ts";

export const satTasks: readonly Task[] = [satTrace, satAnswer];
export const satSources: readonly CorpusSource[] = [traceSource, snippetSource];
