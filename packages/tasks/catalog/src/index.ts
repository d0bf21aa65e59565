export * from "./answer-tasks.ts";
export * from "./catalog.ts";
export * from "./default-catalog.ts";
export * from "./hosted-scoring.ts";
export * from "./plugin-entries.ts";
export * from "./plugin-record.ts";
export * from "./python-tasks.ts";
export * from "./sample.ts";
