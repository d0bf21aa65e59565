export * from "./pack/pack.ts";
export { collectVerlResults, isVerlExport } from "./verl/verl-collect.ts";
export { exportVerl, type VerlExport, type VerlExportOptions } from "./verl/verl-export.ts";
export { cancelSlurmJobs, slurmExecutor, type SlurmOptions, StillQueued } from "./slurm/slurm-executor.ts";
export { measureSharing, type SharingOptions } from "./sharing/measure-sharing.ts";
