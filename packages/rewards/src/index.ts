export * from "./advantages.ts";
export * from "./explain.ts";
export * from "./pass-rates.ts";
export * from "./rollout.ts";
export { MAX_COMPLETION_LENGTH, type RewardOptions, score, scoreBatch } from "./score.ts";
export * from "./search-tree.ts";
export * from "./summary.ts";
export * from "./tasks.ts";
export * as PLUGIN_API from "./plugin-api.ts";
