export { adviseByProbe, type ProbeOptions } from "./advise-by-probe.ts";

// What measuring the probe's record builds on.
export { CANDIDATE_SHARE, probeSizeOf } from "./probe-studies.ts";
export { probedTasks, type TaskChoice } from "./probed-task.ts";
export { takeReadings } from "./readings.ts";
