import type { Task } from "@crosstrain/core";

export const omegaTasks: readonly Task[] = [];
