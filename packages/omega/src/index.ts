import type { Task } from "@crosstrain/core";
import { compTask } from "./comp.ts";
import { gcdTask } from "./gcd.ts";

export const omegaTasks: readonly Task[] = [gcdTask, compTask];
