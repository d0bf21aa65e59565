import type { CorpusSource, Task } from "@crosstrain/core";

export const satTasks: readonly Task[] = [];
export const satSources: readonly CorpusSource[] = [];
