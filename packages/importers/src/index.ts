export * from "./graded-rollouts.ts";
export * from "./import-rows.ts";
export * from "./options.ts";
export * from "./read-problems.ts";
