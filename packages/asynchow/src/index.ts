import type { Task } from "@crosstrain/core";

export const asynchowTasks: readonly Task[] = [];
