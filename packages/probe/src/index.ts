export { adviseByProbe, type ProbeOptions } from "./advise-by-probe.ts";

// What measuring the probe's record builds on.
export { predictedStudy, SMALL_GPT_DEFAULTS } from "./probe-studies.ts";
export { probedTasks, type TaskChoice } from "./probed-task.ts";
export { takeReadings } from "./readings.ts";
