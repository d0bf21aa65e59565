import type { Family } from "@crosstrain/core";
import { auxiliaryTask, targetTask } from "./tasks.ts";

export const yGraph: Family = { name: "y-graph", tasks: [auxiliaryTask, targetTask] };
