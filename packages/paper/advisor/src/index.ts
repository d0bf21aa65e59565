export * from "./advice.ts";
export { adviseFromData, type DataAdviseOptions } from "./advise-from-data.ts";
export { adviseFromEvidence, type EvidenceAdviseOptions } from "./advise-from-evidence.ts";
export type { EvidenceLine, RolloutEvidence, StepsEvidence } from "./evidence.ts";
export type { AdviseOptions } from "./weigh-evidence.ts";
export * from "./measured/probe-advice.ts";
export * from "./measured/record-in-words.ts";
export { judgeScreening } from "./measured/screening.ts";
export * from "./measured/transfer-matrix.ts";
