import type { CorpusSource, Task } from "@crosstrain/core";
import { countdownAnswer } from "./answer-task.ts";
import { snippetSource, traceSource } from "./sources.ts";
import { countdownTrace } from "./trace-task.ts";

export { type CountdownProblem, countdownProblem, MAX_COUNTDOWN_NUMBERS } from "./problem.ts";

export const countdownTasks: readonly Task[] = [countdownTrace, countdownAnswer];
export const countdownSources: readonly CorpusSource[] = [traceSource, snippetSource];
