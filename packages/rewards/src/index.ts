export * from "./advantages.ts";
export * from "./pass-rates.ts";
export * from "./score.ts";
export * from "./summary.ts";
export * from "./tasks.ts";
