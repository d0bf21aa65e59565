export * from "./final-answer.ts";
export * from "./graded-rollouts.ts";
export * from "./import-rows.ts";
export * from "./options.ts";
export * from "./read-problems.ts";
export { splitNamedIn } from "./row.ts";
