export { adviseByProbe, type ProbeOptions } from "./advise-by-probe.ts";
export type { TaskChoice } from "./probed-task.ts";
