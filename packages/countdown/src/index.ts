import type { CorpusSource, Task } from "@crosstrain/core";

export const countdownTasks: readonly Task[] = [];
export const countdownSources: readonly CorpusSource[] = [];
